/** Validates and copies the arguments of the OPRF. */
import { readBoundedList } from '../../runtime/arguments.ts';
import { readBytes, readCopy } from '../../runtime/byte-arguments.ts';
import { type Bytes, getByteLength, isBytes } from '../../runtime/bytes.ts';
import { fail, rejectArgument } from '../../runtime/errors.ts';
import { readOptionalLabel } from '../../runtime/labels.ts';
import { ELEMENT_BYTES } from '../../schemes/group.ts';
import type { SecretScope } from '../../secret/scope.ts';

const MAX_INPUT_BYTES = 65534;
const MAX_BATCH_ITEMS = 65535;

/** The argument of a single call or of a batch, as a list. */
export class Items {
  readonly values: readonly unknown[];
  readonly isBatch: boolean;
  readonly #name: string;

  /** `count`, if set, is the required length of a batch. */
  constructor(value: unknown, name: string, isBatch = false, count?: number) {
    this.values = isBatch
      ? readBoundedList(value, count ?? 1, count ?? MAX_BATCH_ITEMS, name)
      : [value];
    this.isBatch = isBatch;
    this.#name = name;
  }

  formatName(index: number): string {
    return this.isBatch ? `${this.#name}[${index}]` : this.#name;
  }

  /** Checks only the lengths. Multiplication detects an invalid encoding: see `checkProducts`. */
  readElements(): Bytes[] {
    return this.values.map((value, i) => readCopy(value, ELEMENT_BYTES, this.formatName(i)));
  }

  /** Throws for the first item whose product is null. */
  checkProducts(products: readonly (Bytes | null)[]): Bytes[] {
    const reason = 'must encode a non-identity point, but does not';
    return products.map(
      (each, i) => each ?? fail('ERR_INVALID_POINT', `${this.formatName(i)} ${reason}`),
    );
  }
}

function checkLength(length: number, name: string, unit = 'bytes'): number {
  if (length <= MAX_INPUT_BYTES) return length;
  return rejectArgument(name, `at most ${MAX_INPUT_BYTES} bytes`, `${length} ${unit}`);
}

export const readInput = (scope: SecretScope, value: unknown, name: string): Bytes =>
  scope.copy(value as Uint8Array, checkLength(getByteLength(readBytes(value, name)), name));

export function readInfo(value: unknown, name = 'options.info'): Uint8Array {
  // A long value is rejected before it is encoded or copied.
  if (typeof value === 'string') checkLength(value.length, name, 'characters');
  if (isBytes(value)) checkLength(getByteLength(value), name);
  const info = readOptionalLabel(value, name);
  checkLength(info.length, name);
  return info;
}
