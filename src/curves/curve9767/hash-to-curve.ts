/** Hashing to points and scalars, in constant time. */
import * as native from '../../generated/curve9767.ts';
import { withArityCheck } from '../../runtime/api.ts';
import { readOptions } from '../../runtime/arguments.ts';
import { readMessage } from '../../runtime/byte-arguments.ts';
import { type Bytes, EMPTY_BYTES } from '../../runtime/bytes.ts';
import { rejectArgument } from '../../runtime/errors.ts';
import { encodeUtf8, readLabel } from '../../runtime/labels.ts';
import { createPoint, type Point } from './point.ts';
import { createScalar, type Scalar } from './scalar.ts';

export interface TagOptions {
  /** The domain separation tag: a non-empty name for the application and the purpose. */
  readonly DST: string | Uint8Array;
}

const TAG_OPTIONS = ['DST'] as const;

/** Hashes a tag of more than 255 bytes, as in RFC 9380, section 5.3.3. */
function readTag(value: unknown): Bytes {
  const tag = readLabel(value, 'options.DST');
  if (!tag.length) return rejectArgument('options.DST', 'at least one byte', 'empty');
  if (tag.length <= 255) return tag;
  return native.shake.call({ prefix: encodeUtf8('H2C-OVERSIZE-DST-', 'prefix'), message: tag }, 32);
}

/** The last string tag. Programs reuse one tag, and encoding it takes a tenth of a call. */
let cache: { readonly text: string; readonly tag: Bytes } | undefined;

function readArguments(message: unknown, options: unknown) {
  const { DST } = readOptions(options, TAG_OPTIONS);
  if (typeof DST === 'string' && cache?.text !== DST) cache = { text: DST, tag: readTag(DST) };
  const tag = cache && typeof DST === 'string' ? cache.tag : readTag(DST);
  return { message: readMessage(message, 'message'), tag, tagLength: tag.length };
}

/**
 * Hashes a message to a point.
 *
 * @param message - Up to 1 GiB.
 * @param options - `DST` is the domain separation tag.
 * @returns A point whose discrete logarithm is unknown.
 * @throws `ERR_INVALID_ARGUMENT` if `options.DST` is missing or empty, or `message` is not a `Uint8Array`.
 * @example
 * ```ts
 * import { hashToCurve } from 'curve9767';
 * const message = new TextEncoder().encode('hello');
 * console.log(hashToCurve(message, { DST: 'my app v1' }).is0()); // false
 * ```
 */
export const hashToCurve = /* @__PURE__ */ withArityCheck(
  'hashToCurve',
  (message: Uint8Array, options: TagOptions): Point =>
    createPoint(native.hashToCurve.call(readArguments(message, options))),
);

/**
 * Hashes a message to a scalar.
 *
 * @param message - Up to 1 GiB.
 * @param options - `DST` is the domain separation tag.
 * @returns A uniform scalar.
 * @throws `ERR_INVALID_ARGUMENT` if `options.DST` is missing or empty, or `message` is not a `Uint8Array`.
 * @example
 * ```ts
 * import { hashToScalar } from 'curve9767';
 * const message = new TextEncoder().encode('hello');
 * console.log(hashToScalar(message, { DST: 'my app v1' }).toBytes().length); // 32
 * ```
 */
export const hashToScalar = /* @__PURE__ */ withArityCheck(
  'hashToScalar',
  (message: Uint8Array, options: TagOptions): Scalar =>
    createScalar(native.hashToScalar.call(readArguments(message, options))),
);

/**
 * The paper's hash to a point, without domain separation. Use it only to match another implementation.
 *
 * @param bytes - The message, up to 1 GiB.
 * @returns A point whose discrete logarithm is unknown.
 * @throws `ERR_INVALID_ARGUMENT` if `bytes` is not a `Uint8Array` or is too long.
 * @example
 * ```ts
 * import { hashToCurveRaw } from 'curve9767';
 * console.log(hashToCurveRaw(Uint8Array.of(1, 2, 3)).toBytes().length); // 32
 * ```
 */
export const hashToCurveRaw = /* @__PURE__ */ withArityCheck(
  'hashToCurveRaw',
  (bytes: Uint8Array): Point =>
    createPoint(
      native.hashToCurve.call({ message: readMessage(bytes, 'bytes'), tag: EMPTY_BYTES }),
    ),
);
