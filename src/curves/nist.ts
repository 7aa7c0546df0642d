/** A NIST curve, with the bytes of SEC 1. */
import type { Operation } from '../bindings/operation.ts';
import { createStandardFormats } from '../encoding/standard-formats.ts';
import type { Standard } from '../keys/standard-formats.ts';
import { freezeApi } from '../runtime/api.ts';
import { readExactly } from '../runtime/byte-arguments.ts';
import { allocateOffHeap, type Bytes, getByteLength, isBytes } from '../runtime/bytes.ts';
import { fail, rejectArgument } from '../runtime/errors.ts';
import { readRoute } from './prime.ts';
import {
  createWeierstrassCurve,
  type WeierstrassExchange,
  type WeierstrassModule,
} from './weierstrass.ts';

export interface RouteOptions {
  /** Both return the same point. `'edwards'` goes through GF(p^3), and is several times slower. */
  readonly route?: 'weierstrass' | 'edwards' | undefined;
}

export interface NistCurve<Kind extends string> extends Standard<WeierstrassExchange<Kind>, Kind> {
  /**
   * A big-endian scalar, taken modulo the order, times a compressed or uncompressed point. The
   * result is uncompressed. One that would be the identity throws `ERR_INVALID_SCALAR`.
   *
   * @param scalar - The scalar, of the field's size.
   * @param point - The encoded point.
   * @param options - The `route`.
   * @returns The product.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_POINT` if `point` is not on the curve.
   * @example
   * ```ts
   * import { p256 } from 'curve9767/nist';
   * const { secretKey, publicKey } = p256.keygen();
   * console.log(p256.scalarMult(secretKey.toBytes(), publicKey).length); // 65
   * ```
   */
  scalarMult(scalar: Uint8Array, point: Uint8Array, options?: RouteOptions): Bytes;
}

interface NistModule<Kind> extends WeierstrassModule<Kind> {
  readonly orderBits: number;
  readonly EDWARDS_ROUTE: number;
  readonly decompress: Operation<{ encoding: Uint8Array }>;
}

const UNCOMPRESSED_PREFIX = 4;

export function createNistCurve<Kind extends string>(native: NistModule<Kind>): NistCurve<Kind> {
  const { name, bytes, orderBits } = native;
  const { exchange, multiply } = createWeierstrassCurve(native, {
    standard: createStandardFormats(`P-${name.slice(1)}`, bytes),
    publicKeyPrefix: Uint8Array.of(UNCOMPRESSED_PREFIX),
    publicKeyLengths: [1 + bytes, 1 + 2 * bytes],
    publicKeyDefects: `is not a point of ${name}, written as 04, x and y or as 02 or 03 and x`,
    decompress(encoding) {
      if (getByteLength(encoding) !== 1 + bytes) return encoding;
      const point = allocateOffHeap(1 + 2 * bytes).fill(UNCOMPRESSED_PREFIX, 0, 1);
      // A failure leaves zeros, which are not on the curve.
      native.decompress.tryCall({ encoding }, point.subarray(1));
      return point;
    },
    maskSeed(secret) {
      secret[0] = (secret[0] as number) & (0xff >> (8 * bytes - orderBits));
    },
  });

  /** node:crypto's `getPrivateKey()` drops leading zeros, from half of all P-521 keys. */
  function checkNotTruncated(value: unknown, parameter: string): void {
    const length = isBytes(value) ? getByteLength(value) : 0;
    if (!length || length >= bytes) return;
    const actual = `${length} bytes: if its leading zeros were dropped, put them back`;
    rejectArgument(parameter, `${bytes} bytes`, actual);
  }

  return freezeApi<NistCurve<Kind>>({
    ...(exchange as Standard<typeof exchange, Kind>),

    keygen(secret) {
      checkNotTruncated(secret, 'secret');
      return exchange.keygen(secret);
    },

    scalarMult(scalar, point, options) {
      const route = readRoute(options, 'weierstrass', 'edwards') ? native.EDWARDS_ROUTE : 0;
      checkNotTruncated(scalar, 'scalar');
      const product = multiply(readExactly(scalar, bytes, 'scalar'), point, route);
      const problem = "must not be a multiple of the curve's order, but is";
      return product ?? fail('ERR_INVALID_SCALAR', `scalar ${problem}: the result is the identity`);
    },
  });
}
