/** Key exchange on a curve y^2 = x^3 - 3x + b of prime order, however it writes its points. */
import type { Operation } from '../bindings/operation.ts';
import { type KeyScheme, readPublicKey, rejectPublicKey } from '../keys/key-scheme.ts';
import { areEqual, type Bytes, concatBytes, EMPTY_BYTES } from '../runtime/bytes.ts';
import { withScope } from '../secret/scope.ts';
import {
  createPrimeExchange,
  getPrimeKeyDefaults,
  type PrimeExchange,
  type PrimeModule,
} from './prime.ts';

export type WeierstrassExchange<Kind extends string> = PrimeExchange<Kind>;

export interface WeierstrassModule<Kind> extends PrimeModule<Kind> {
  readonly publicKey: KeyScheme['keygen'];
  readonly multiply: Operation<{ scalar: Uint8Array; point: Uint8Array; route?: number }>;
  readonly ecdh: Operation<{ secretKey: Uint8Array; peer: Uint8Array }>;
  readonly check: Operation<{ point: Uint8Array }>;
}

/** A curve's encodings. An uncompressed point is `publicKeyPrefix`, x and y. */
type Encoding = Pick<
  KeyScheme,
  | 'standard'
  | 'maskSeed'
  | 'publicKeyPrefix'
  | 'publicKeyLengths'
  | 'decompress'
  | 'publicKeyDefects'
>;

export interface WeierstrassCurve<Kind extends string> {
  readonly exchange: WeierstrassExchange<Kind>;
  /** Returns the uncompressed multiple of `point`, or null for the identity. */
  multiply(scalar: Uint8Array, point: unknown, route?: number): Bytes | null;
}

export function createWeierstrassCurve<Kind extends string>(
  native: WeierstrassModule<Kind>,
  encoding: Encoding,
): WeierstrassCurve<Kind> {
  const { publicKeyPrefix: prefix = EMPTY_BYTES } = encoding;
  const keys: KeyScheme = {
    ...getPrimeKeyDefaults(native),
    ...encoding,
    keygen: native.publicKey,
    isSeedKey: true,
    seedRange: "a number from 1 to the curve's order less 1",
    publicKeyLength: prefix.length + 2 * native.bytes,
    isPublicKey: (point) =>
      areEqual(prefix, point.subarray(0, prefix.length)) &&
      !!native.check.tryCall({ point: point.subarray(prefix.length) }),
  };
  return {
    exchange: createPrimeExchange({
      keys,
      sharedSecretLength: native.bytes,
      createCall: (secretKey, { publicKey: peer }) => native.ecdh.createCall({ secretKey, peer }),
    }),
    multiply: (scalar, value, route = 0) =>
      withScope((scope) => {
        const copy = scope.copy(readPublicKey(keys, value, 'point'));
        const point = scope.adopt(keys.decompress?.(copy)) ?? copy;
        if (!keys.isPublicKey(point)) rejectPublicKey(keys, 'point');
        const args = { scalar, point: point.subarray(prefix.length), route };
        const product = native.multiply.tryCall(args, scope.allocate(2 * native.bytes));
        return product && concatBytes(prefix, product);
      }),
  };
}
