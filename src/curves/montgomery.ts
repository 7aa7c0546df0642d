/** Key exchange on a Montgomery curve, as RFC 7748 defines it. */
import type { Operation } from '../bindings/operation.ts';
import { runCall } from '../bindings/run.ts';
import type { AgeKeyFormat } from '../encoding/age-keys.ts';
import type { StandardFormats } from '../encoding/standard-formats.ts';
import type { KeyScheme } from '../keys/key-scheme.ts';
import type { PublicKey } from '../keys/public-key-types.ts';
import { freezeApi } from '../runtime/api.ts';
import { readExactly } from '../runtime/byte-arguments.ts';
import type { Bytes } from '../runtime/bytes.ts';
import type { KeyAgreement } from '../schemes/key-agreement.ts';
import {
  createPrimeExchange,
  getPrimeKeyDefaults,
  type PrimeExchange,
  type PrimeModule,
} from './prime.ts';

export interface MontgomeryCurve<Kind extends string, PeerType = PublicKey<Kind>>
  extends PrimeExchange<Kind, PeerType> {
  /**
   * The function of RFC 7748: it clamps the scalar, takes any u, and may return zeros.
   *
   * @param scalar - The scalar, of the field's size.
   * @param u - The little-endian u-coordinate.
   * @returns The u-coordinate of the product.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/montgomery';
   * const { secretKey, publicKey } = x25519.keygen();
   * console.log(x25519.scalarMult(secretKey.toBytes(), publicKey).length); // 32
   * ```
   */
  scalarMult(scalar: Uint8Array, u: Uint8Array): Bytes;
}

type Multiply = Operation<{
  secretKey: Uint8Array;
  peer: Uint8Array;
  table?: Uint8Array | undefined;
}>;

interface MontgomeryModule<Kind> extends PrimeModule<Kind> {
  readonly publicKey: KeyScheme['keygen'];
  readonly multiply: Multiply;
  readonly multiplyPrepared?: Multiply;
}

export function createMontgomeryAgreement(
  native: MontgomeryModule<string>,
  standard?: StandardFormats,
  age?: AgeKeyFormat,
): KeyAgreement {
  const { bytes, multiply, multiplyPrepared } = native;
  return {
    keys: {
      ...getPrimeKeyDefaults(native),
      keygen: native.publicKey,
      isSeedKey: true,
      seedRange: 'a scalar that is no multiple of the order once clamped',
      standard,
      age,
      // Once clamped, these zeros are a power of 2, which maps only a point of low order to 0.
      isPublicKey: (peer) => !!multiply.tryCall({ secretKey: new Uint8Array(bytes), peer }),
      publicKeyDefects: 'has low order: the shared secret would be all zeros',
    },
    sharedSecretLength: bytes,
    createCall: (secretKey, { publicKey: peer, table }, output) =>
      ((table && multiplyPrepared) || multiply).createCall({ secretKey, peer, table }, output),
  };
}

export function createMontgomeryApi<Kind extends string, PeerType = PublicKey<Kind>>(
  agreement: KeyAgreement,
): MontgomeryCurve<Kind, PeerType> {
  const length = agreement.sharedSecretLength;
  return {
    ...createPrimeExchange<Kind, PeerType>(agreement),
    scalarMult(scalar, u) {
      const secretKey = readExactly(scalar, length, 'scalar');
      const peer = { publicKey: readExactly(u, length, 'u') };
      return runCall(agreement.createCall(secretKey, peer)) ?? new Uint8Array(length);
    },
  };
}

export const createMontgomeryCurve = <Kind extends string>(
  native: MontgomeryModule<Kind>,
  standard?: StandardFormats,
): MontgomeryCurve<Kind> =>
  freezeApi(createMontgomeryApi(createMontgomeryAgreement(native, standard)));
