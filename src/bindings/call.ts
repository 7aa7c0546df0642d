/** A native call as a value, which `runCall`, `runBatch` and `runAsync` all accept. */
import type { NativeModule } from './native-module.ts';

/** When data that is too long for a record must be copied: `always` if the core reads it twice. */
export type CopyPolicy = 'always' | 'async' | 'never';

/** What the manifest says about an operation. */
export interface Shape {
  readonly id: number;
  readonly inputLengths: readonly number[];
  /** Negative if the caller chooses it. */
  readonly outputLength: number;
  /** One for each variable-length parameter. */
  readonly copyPolicies?: readonly CopyPolicy[] | undefined;
  /** For each input, the length of the suffix that a successful call updates in place. */
  readonly updatedLengths?: readonly number[] | undefined;
  /** Whether no parameter and no output is secret. */
  readonly isPublic?: boolean;
  /** The cache of `getLayout`. */
  latestLayout?: object | undefined;
}

/** The option, the fixed-length inputs, and the variable-length data, in the manifest's order. */
export type Values = readonly [number | undefined, ...(Uint8Array | undefined)[]];

export interface Call {
  readonly nativeModule: NativeModule;
  readonly shape: Shape;
  readonly values: Values;
  /** The array that receives the output, or the length of a new one. */
  readonly output: Uint8Array | number;
}
