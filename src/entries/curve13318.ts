/** `curve9767/curve13318`: y^2 = x^3 - 3x + 13318 over 2^255 - 19, of prime order. Research. */

import { createWeierstrassCurve, type WeierstrassExchange } from '../curves/weierstrass.ts';
import native from '../generated/curve13318.ts';
import { freezeApi, withArityCheck } from '../runtime/api.ts';
import { readExactly } from '../runtime/byte-arguments.ts';
import type { Bytes } from '../runtime/bytes.ts';

export * from '../curves/common.ts';
export type { WeierstrassExchange };

const KIND = 'curve13318.ecdh';
const POINT_BYTES = 2 * native.bytes;

const { exchange, multiply } = createWeierstrassCurve(
  { ...native, name: KIND },
  {
    publicKeyDefects: 'is not a point other than the identity, written as x and y, little-endian',
  },
);

export const ecdh: WeierstrassExchange<typeof KIND> = freezeApi(exchange);

/**
 * Any 32 little-endian bytes, unclamped, times a point. The identity comes out as zeros, and is
 * rejected as an input.
 *
 * @param scalar - The scalar, of the field's size.
 * @param point - The encoded point.
 * @returns The product.
 * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
 * @throws `ERR_INVALID_POINT` for an invalid `point`.
 * @example
 * ```ts
 * import { ecdh, scalarMult } from 'curve9767/curve13318';
 * const { secretKey, publicKey } = ecdh.keygen();
 * console.log(scalarMult(secretKey.toBytes(), publicKey).length); // 64
 * ```
 */
export const scalarMult = /* @__PURE__ */ withArityCheck(
  'scalarMult',
  (scalar: Uint8Array, point: Uint8Array): Bytes => {
    const product = multiply(readExactly(scalar, native.bytes, 'scalar'), point);
    return product ?? new Uint8Array(POINT_BYTES);
  },
);
