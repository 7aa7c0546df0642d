/** SHA3-256 and SHAKE256. */

import { assertValid } from '../../bindings/run.ts';
import { PAD_SHA3, PAD_SHAKE } from '../../generated/constants.ts';
import * as native from '../../generated/curve9767.ts';
import { withArityCheck } from '../../runtime/api.ts';
import { MAX_OUTPUT_BYTES, readInteger } from '../../runtime/arguments.ts';
import { MAX_CALL_BYTES, readBytes } from '../../runtime/byte-arguments.ts';
import { type Bytes, getByteLength } from '../../runtime/bytes.ts';
import { HashState } from '../../schemes/hash-state.ts';
import { withScopeAsync } from '../../secret/scope.ts';

/** About a millisecond of hashing. */
export const ASYNC_PIECE_BYTES = 2 ** 19;
const DIGEST_BYTES = 32;

export const finishDigest = (state: Uint8Array): Bytes =>
  native.squeeze.call({ state, padding: PAD_SHA3 }, DIGEST_BYTES);

/** For a message that is too long for one native call. */
const hashInPieces = (message: Uint8Array, padding: number, length: number): Bytes =>
  new HashState(native.absorb)
    .update(message)
    .finish((state) => native.squeeze.call({ state, padding }, length));

const isLong = (message: Uint8Array): boolean => getByteLength(message) > MAX_CALL_BYTES;

export const computeDigest = (message: Uint8Array): Bytes =>
  isLong(message) ? hashInPieces(message, PAD_SHA3, DIGEST_BYTES) : native.sha3.call({ message });

export const computeDigests = (messages: readonly Uint8Array[]): Bytes[] =>
  messages.some(isLong)
    ? messages.map(computeDigest)
    : native.sha3.callBatch(messages.map((message) => ({ message }))).map(assertValid);

/** Absorbs `bytes`, which is the library's own copy, into `state`, and returns `length` bytes. */
export async function finishAsync(
  state: Uint8Array,
  bytes: Uint8Array,
  padding: number,
  length: number,
): Promise<Bytes> {
  for (let offset = 0; offset < bytes.length; offset += ASYNC_PIECE_BYTES) {
    const message = bytes.subarray(offset, offset + ASYNC_PIECE_BYTES);
    assertValid(await native.absorb.callAsync({ state, message }, state, { isStable: true }));
  }
  return native.squeeze.call({ state, padding }, length);
}

/** Copies `message` now, and hashes it in microtasks, whose stack cannot be nearly full. */
export const computeDigestAsync = (message: Uint8Array): Promise<Bytes> =>
  withScopeAsync((scope) => {
    const [copy, state] = [scope.copy(message), scope.allocate(native.SPONGE_BYTES)];
    return Promise.resolve().then(() => finishAsync(state, copy, PAD_SHA3, DIGEST_BYTES));
  });

/**
 * The 32-byte SHA3-256 digest.
 *
 * @param bytes - The bytes to hash.
 * @returns The digest.
 * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
 * @example
 * ```ts
 * import { bytesToHex, sha3_256 } from 'curve9767';
 * console.log(bytesToHex(sha3_256(new Uint8Array())).slice(0, 8)); // a7ffc6f8
 * ```
 */
export const sha3_256 = /* @__PURE__ */ withArityCheck('sha3_256', (bytes: Uint8Array): Bytes => {
  return computeDigest(readBytes(bytes, 'bytes'));
});

/**
 * The first `length` bytes of SHAKE256, up to 1 GiB.
 *
 * @param bytes - The bytes to hash.
 * @param length - The length of the result, in bytes.
 * @returns The output.
 * @throws `ERR_INVALID_ARGUMENT` for a wrong type, or a `length` out of range.
 * @example
 * ```ts
 * import { bytesToHex, shake256 } from 'curve9767';
 * console.log(bytesToHex(shake256(new Uint8Array(), 4))); // 46b9dd2b
 * ```
 */
export const shake256 = /* @__PURE__ */ withArityCheck(
  'shake256',
  (bytes: Uint8Array, length: number): Bytes => {
    readBytes(bytes, 'bytes');
    readInteger(length, 0, MAX_OUTPUT_BYTES, 'length');
    if (isLong(bytes)) return hashInPieces(bytes, PAD_SHAKE, length);
    return native.shake.call({ prefix: bytes }, length);
  },
);
