/** Key exchange and signatures on Hamburg's curve. docs/formats.md defines their bytes. */

import * as native from '../generated/hamburg.ts';
import type { KeyScheme } from '../keys/key-scheme.ts';
import { type PreparedKey, prepareKey } from '../keys/prepared-key.ts';
import type { PublicKey, VerifyingKey } from '../keys/public-key-types.ts';
import type { SecretKey } from '../keys/secret-key.ts';
import { freezeApi, withArityCheck } from '../runtime/api.ts';
import { readInteger, readOptions } from '../runtime/arguments.ts';
import { readExactly, readMessage } from '../runtime/byte-arguments.ts';
import type { Bytes } from '../runtime/bytes.ts';
import { fail } from '../runtime/errors.ts';
import type { SignOptions } from '../schemes/entropy.ts';
import { exchangeOne, type KeyAgreement } from '../schemes/key-agreement.ts';
import { createSignatureDriver, type SignatureScheme } from '../schemes/signature-scheme.ts';
import {
  createPrimeKeyFunctions,
  getPrimeKeyDefaults,
  type PrimeKeyFunctions,
  readRoute,
} from './prime.ts';

export interface SharedSecretOptions {
  /** 1 to 65,536 bytes; 32 by default. */
  readonly length?: number | undefined;
}

export interface VerifyOptions {
  /**
   * `'ladder'` is the way of the paper's appendix, which decompresses no point. It gives the same
   * answer as `'edwards'`, the default, but is slower and makes no use of a prepared key's tables.
   */
  readonly route?: 'edwards' | 'ladder' | undefined;
}

interface HamburgKeys<Kind extends string, Length extends string> extends PrimeKeyFunctions<Kind> {
  /** In bytes. */
  readonly lengths: { readonly [name in 'secretKey' | 'publicKey' | Length]: number };
}

export interface HamburgEcdh extends HamburgKeys<'hamburg.ecdh', 'sharedSecret'> {
  /**
   * A hash of the shared point and both public keys. An invalid peer throws `ERR_INVALID_POINT`.
   *
   * @param secretKey - A secret key of this kind.
   * @param peerPublicKey - The other side's public key.
   * @param options - The `length`.
   * @returns The shared secret.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767/hamburg';
   * const [alice, bob] = [ecdh.keygen(), ecdh.keygen()];
   * console.log(ecdh.getSharedSecret(alice.secretKey, bob.publicKey).length); // 32
   * ```
   */
  getSharedSecret(
    secretKey: SecretKey<'hamburg.ecdh'>,
    peerPublicKey: PublicKey<'hamburg.ecdh'>,
    options?: SharedSecretOptions,
  ): Bytes;
}

export interface HamburgSchnorr extends HamburgKeys<'hamburg.schnorr', 'signature'> {
  /**
   * 64 bytes, for a message of up to 1 GiB.
   *
   * @param message - The message.
   * @param secretKey - A secret key of this kind.
   * @param options - `extraEntropy`.
   * @returns The 64-byte signature.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767/hamburg';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const message = new TextEncoder().encode('hello');
   * console.log(schnorr.sign(message, secretKey).length); // 64
   * ```
   */
  sign(message: Uint8Array, secretKey: SecretKey<'hamburg.schnorr'>, options?: SignOptions): Bytes;
  /**
   * `false` for a wrong or malformed signature or key, of any length.
   *
   * @param signature - The 64-byte signature.
   * @param message - The message.
   * @param publicKey - The public key.
   * @param options - The `route`.
   * @returns Whether the signature is valid.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767/hamburg';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const message = new TextEncoder().encode('hello');
   * const signature = schnorr.sign(message, secretKey);
   * console.log(schnorr.verify(signature, message, publicKey)); // true
   * ```
   */
  verify(
    signature: Uint8Array,
    message: Uint8Array,
    publicKey: VerifyingKey<'hamburg.schnorr'>,
    options?: VerifyOptions,
  ): boolean;
  /**
   * A key with 10 KiB of tables, for `verify`. An invalid key throws `ERR_INVALID_POINT`.
   *
   * @param publicKey - The public key.
   * @returns The prepared key.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767/hamburg';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const message = new TextEncoder().encode('hello');
   * const author = schnorr.prepare(publicKey);
   * console.log(schnorr.verify(schnorr.sign(message, secretKey), message, author)); // true
   * ```
   */
  prepare(publicKey: PublicKey<'hamburg.schnorr'>): PreparedKey;
}

const BYTES = native.bytes;
const POINT_DEFECTS = 'not on the curve, of even order, or not below p';

const createHamburgKeys = (kind: string, keygenFlags: number): KeyScheme => ({
  ...getPrimeKeyDefaults(native),
  kind,
  keygen: native.keygen,
  keygenFlags,
  seedRange: 'a seed',
  isPublicKey: (publicKey) => !!native.check.tryCall({ publicKey }),
  publicKeyDefects: `is all zeros, ${POINT_DEFECTS}`,
});

const ecdhKeys = createHamburgKeys('hamburg.ecdh', 0);

export const ecdh: HamburgEcdh = freezeApi<HamburgEcdh>({
  ...createPrimeKeyFunctions(ecdhKeys),
  lengths: Object.freeze({ secretKey: BYTES, publicKey: BYTES, sharedSecret: BYTES }),

  getSharedSecret(key, peerPublicKey, options) {
    const { length = BYTES } = readOptions(options, ['length']);
    const sharedSecretLength = readInteger(length, 1, 65536, 'options.length');
    const createCall: KeyAgreement['createCall'] = (secretKey, { publicKey: peer }) =>
      native.ecdh.createCall({ secretKey, peer }, sharedSecretLength);
    return exchangeOne({ keys: ecdhKeys, sharedSecretLength, createCall }, key, peerPublicKey);
  },
});

const edwardsScheme: SignatureScheme = {
  keys: createHamburgKeys('hamburg.schnorr', native.FOR_SIGNING),
  readMessage,
  createSignCall: (secretKey, message, entropy) =>
    native.sign.createCall({ secretKey, digest: native.digest.call({ message }), entropy }),
  digestClaim: (claim) => native.digest.call(claim),
  createVerifyCall: ({ signature, publicKey, table }, digest) =>
    table
      ? native.verifyPrepared.createCall({ signature, table, digest })
      : native.verify.createCall({ signature, publicKey, digest }),
};

const edwardsDriver = createSignatureDriver(edwardsScheme);
const ladderDriver = createSignatureDriver({
  ...edwardsScheme,
  createVerifyCall: ({ signature, publicKey }, digest) =>
    native.verify.createCall({ signature, publicKey, digest, flags: native.BY_LADDER }),
});

export const schnorr: HamburgSchnorr = freezeApi<HamburgSchnorr>({
  ...createPrimeKeyFunctions(edwardsScheme.keys),
  lengths: Object.freeze({ secretKey: BYTES, publicKey: BYTES, signature: 2 * BYTES }),
  sign: edwardsDriver.sign,
  verify(signature, message, publicKey, options) {
    const driver = readRoute(options, 'edwards', 'ladder') ? ladderDriver : edwardsDriver;
    return driver.verify(signature, message, publicKey);
  },
  prepare: (key) =>
    prepareKey(edwardsScheme.keys, key, (publicKey) => native.prepare.tryCall({ publicKey })),
});

/**
 * The compressed multiple of a compressed point, for a little-endian scalar of 32 bytes, which is
 * not clamped. Zeros stand for the identity. Any other point that is not of the prime order throws
 * `ERR_INVALID_POINT`.
 *
 * @param scalar - The scalar, of the field's size.
 * @param point - The encoded point.
 * @returns The product.
 * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
 * @throws `ERR_INVALID_POINT` for an invalid `point`.
 * @example
 * ```ts
 * import { ecdh, scalarMult } from 'curve9767/hamburg';
 * const one = new Uint8Array(32).fill(1, 0, 1);
 * const { publicKey } = ecdh.keygen();
 * console.log(scalarMult(one, publicKey).join() === publicKey.join()); // true
 * ```
 */
export const scalarMult = /* @__PURE__ */ withArityCheck(
  'scalarMult',
  (scalar: Uint8Array, point: Uint8Array): Bytes => {
    readExactly(scalar, BYTES, 'scalar');
    readExactly(point, BYTES, 'point');
    const message = `point must be a compressed point of the prime order, but is ${POINT_DEFECTS}`;
    return native.multiply.tryCall({ scalar, point }) ?? fail('ERR_INVALID_POINT', message);
  },
);
