/** The option that hedges a signature's nonce, on any curve. */
import { readOptions } from '../runtime/arguments.ts';
import { readMessage } from '../runtime/byte-arguments.ts';
import { isBytes } from '../runtime/bytes.ts';
import { describeType, rejectArgument } from '../runtime/errors.ts';
import { withScope } from '../secret/scope.ts';

export interface SignOptions {
  /**
   * Hedges the nonce against faults: `true` for 32 fresh random bytes, or your own. Without it a
   * signature is deterministic.
   */
  readonly extraEntropy?: boolean | Uint8Array | undefined;
}

export const ENTROPY_BYTES = 32;

/** Calls `use` with a copy of the entropy that `value` selects, or with undefined for none. */
export function withEntropy<T>(value: unknown, use: (entropy?: Uint8Array) => T): T {
  if (value === undefined || value === false) return use();
  const name = 'options.extraEntropy';
  if (value === true) return withScope((scope) => use(scope.allocateRandom(ENTROPY_BYTES)));
  if (isBytes(value)) return withScope((scope) => use(scope.copy(readMessage(value, name))));
  return rejectArgument(name, 'a boolean or a Uint8Array', describeType(value));
}

const SIGN_OPTIONS = ['extraEntropy'] as const;
export const readEntropyOption = (options: unknown): unknown =>
  readOptions(options, SIGN_OPTIONS).extraEntropy;
