/** Runs a cipher's call with the `output` option: the result goes to an array of the caller's. */

import { readBytes } from '../runtime/byte-arguments.ts';
import { type Bytes, createView, getByteLength } from '../runtime/bytes.ts';
import { rejectArgument } from '../runtime/errors.ts';
import { getAliasOffset, isShared } from '../runtime/overlap.ts';
import { withScope } from '../secret/scope.ts';
import type { Call, Values } from './call.ts';
import { MAX_INLINE_BYTES, MAX_INLINE_OUTPUT_BYTES } from './layout.ts';
import { runCall } from './run.ts';

const OUTPUT_NAME = 'options.output';

/**
 * Returns whether the core could overwrite a byte of `data` in `output` before it reads that byte.
 * That is not so if `data` starts at least `minOffset` bytes after `output` does.
 */
function isOverwritten(data: Uint8Array, output: Uint8Array, minOffset: number): boolean {
  const length = getByteLength(data);
  if (length <= MAX_INLINE_BYTES) return false;
  const offset = getAliasOffset(data, output);
  return offset !== undefined && offset > -length && offset < Math.min(minOffset, output.length);
}

/** For an output that the core writes directly. It copies any data that it would overwrite. */
function runWithExternalOutput(call: Call, output: Uint8Array, textOffset: number): Bytes | null {
  const { nativeModule, shape, values } = call;
  const needsCopy = (value: unknown, index: number): boolean =>
    index > shape.inputLengths.length &&
    !!value &&
    isOverwritten(value as Uint8Array, output, index === values.length - 1 ? textOffset : Infinity);
  if (!values.some(needsCopy)) return runCall({ nativeModule, shape, values, output });
  return withScope((scope) => {
    const copies = values.map((value, i) =>
      needsCopy(value, i) ? scope.copy(value as Uint8Array) : value,
    );
    return runCall({ nativeModule, shape, values: copies as unknown as Values, output });
  });
}

/**
 * `runCall`, into `output` unless that is undefined. Returns `output` or a view of its start, or
 * else null and fills that range with zeros.
 *
 * `call.output` is the result's length, and the call's last data is the text. The core must process
 * the text in ascending order. `textOffset` is the length of what precedes it in the result.
 */
export function runCipherCall(
  call: Call,
  output: unknown,
  isDecryption: boolean,
  textOffset = 0,
): Bytes | null {
  if (output === undefined) return runCall(call);
  const array = readBytes(output, OUTPUT_NAME);
  const length = call.output as number;
  const capacity = getByteLength(array);
  if (capacity < length)
    rejectArgument(OUTPUT_NAME, `at least ${length} bytes`, `${capacity} bytes`);
  // Another thread could read the plaintext of a forged message before the tag is checked.
  if (isDecryption && isShared(array))
    rejectArgument(OUTPUT_NAME, 'in an ArrayBuffer for decryption', 'in a SharedArrayBuffer');

  const target = capacity === length ? array : createView(array, 0, length);
  const { nativeModule, shape, values } = call;
  // The view has a fixed length, even if another thread grows the buffer.
  const result =
    length > MAX_INLINE_OUTPUT_BYTES
      ? runWithExternalOutput(call, createView(array, 0, length), textOffset)
      : runCall({ nativeModule, shape, values, output: target });
  if (result) return target as Bytes;
  createView(array, 0, length).fill(0);
  return null;
}
