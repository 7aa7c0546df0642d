/** The typed wrapper of a native operation. src/generated has one for each entry of a manifest. */

import type { Bytes } from '../runtime/bytes.ts';
import type { Call, Shape, Values } from './call.ts';
import type { NativeModule } from './native-module.ts';
import { assertValid, runCall } from './run.ts';

/** The array that receives the output, or else a new one is returned. */
// biome-ignore lint/suspicious/noConfusingVoidType: `void` makes the parameter optional.
export type FixedOutput = Uint8Array | undefined | void;
/** The array that receives the output, or the length of a new one. */
export type VariableOutput = Uint8Array | number;

export class Operation<Args, Output extends FixedOutput | VariableOutput = FixedOutput> {
  readonly nativeModule: NativeModule;
  readonly shape: Shape;
  readonly #getValues: (args: Args) => Values;

  constructor(nativeModule: NativeModule, getValues: (args: Args) => Values, shape: Shape) {
    this.nativeModule = nativeModule;
    // With every property present, all shapes have one hidden class.
    this.shape = { isPublic: false, copyPolicies: undefined, updatedLengths: undefined, ...shape };
    this.#getValues = getValues;
  }

  createCall(args: Args, output: Output): Call {
    const { nativeModule, shape } = this;
    const values = this.#getValues(args);
    return { nativeModule, shape, values, output: output ?? shape.outputLength };
  }

  /** Returns the output, or null if the core finds the arguments invalid. */
  tryCall(args: Args, output: Output): Bytes | null {
    return runCall(this.createCall(args, output));
  }

  /** For arguments that cannot be invalid. */
  call(args: Args, output: Output): Bytes {
    return assertValid(runCall(this.createCall(args, output)));
  }
}
