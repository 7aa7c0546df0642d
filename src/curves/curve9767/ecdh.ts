/** Key exchange. Each of the two exchanges comes in three forms: single, batch and asynchronous. */

import { runWithPendingLimit } from '../../bindings/pending-limit.ts';
import { PAD_SHAKE } from '../../generated/constants.ts';
import * as native from '../../generated/curve9767.ts';
import { createKeyFunctions, type KeyFunctions } from '../../keys/key-functions.ts';
import { rejectPublicKey } from '../../keys/key-scheme.ts';
import { type PreparedKey, prepareKey } from '../../keys/prepared-key.ts';
import type { PeerKey, PublicKey } from '../../keys/public-key-types.ts';
import type { SecretKey } from '../../keys/secret-key.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readFlag, readInteger, readOptions } from '../../runtime/arguments.ts';
import type { Bytes } from '../../runtime/bytes.ts';
import { readOptionalLabel } from '../../runtime/labels.ts';
import {
  exchangeAsync,
  exchangeMany,
  exchangeOne,
  type KeyAgreement,
  readExchange,
} from '../../schemes/key-agreement.ts';
import { PROTOCOL_AGREEMENT } from '../../schemes/protocol-agreement.ts';
import { withScope, withScopeAsync } from '../../secret/scope.ts';
import { ASYNC_PIECE_BYTES, finishAsync } from './hash.ts';
import { createKeyScheme, createTable } from './keys.ts';

export type EcdhSecretKey = SecretKey<'ecdh'>;

export interface SharedSecretOptions {
  /** 1 to 65,536 bytes; 32 by default. */
  readonly length?: number | undefined;
  /** Gives an invalid peer a secret that it cannot know, in constant time, in place of an error. */
  readonly implicitRejection?: boolean | undefined;
}

export interface DeriveKeyOptions {
  /** What the key is for. Both sides must pass the same; text is taken as UTF-8. */
  readonly info?: string | Uint8Array | undefined;
  /** 1 to 65,536 bytes; 32 by default. */
  readonly length?: number | undefined;
}

type Single<Options, Result> = (
  secretKey: EcdhSecretKey,
  peerPublicKey: PeerKey<'ecdh'>,
  options?: Options,
) => Result;

type Batch<Options> = (
  secretKeyOrKeys: EcdhSecretKey | readonly EcdhSecretKey[],
  peerPublicKeys: readonly PeerKey<'ecdh'>[],
  options?: Options,
) => (Bytes | null)[];

export interface Ecdh extends KeyFunctions<'ecdh'> {
  /**
   * A key that is bound to both public keys, its length and `info`: what new protocols should use.
   * An invalid peer throws `ERR_INVALID_POINT`.
   *
   * @param secretKey - A secret key of this kind.
   * @param peerPublicKey - The other side's public key.
   * @param options - `info` and `length`.
   * @returns The derived key.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * const [alice, bob] = [ecdh.keygen(), ecdh.keygen()];
   * const key = ecdh.deriveKey(alice.secretKey, bob.publicKey, { info: 'my app v1' });
   * console.log(key.length); // 32
   * ```
   */
  readonly deriveKey: Single<DeriveKeyOptions, Bytes>;
  /**
   * `deriveKey` for each peer, with `null` for one that is invalid or of the wrong length.
   *
   * @param secretKeyOrKeys - One secret key for all items, or an array with one for each.
   * @param peerPublicKeys - The other sides' public keys.
   * @param options - `info` and `length`.
   * @returns A key or `null` for each peer.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * const [alice, bob] = [ecdh.keygen(), ecdh.keygen()];
   * const keys = ecdh.deriveKeys(alice.secretKey, [bob.publicKey, new Uint8Array(32)]);
   * console.log(keys[0]?.length, keys[1]); // 32 null
   * ```
   */
  readonly deriveKeys: Batch<DeriveKeyOptions>;
  /**
   * `deriveKey`, in one batch with other calls made close by, which the addon runs off the main thread.
   *
   * @param secretKey - A secret key of this kind.
   * @param peerPublicKey - The other side's public key.
   * @param options - `info` and `length`.
   * @returns A promise of the key. It rejects where `deriveKey` throws.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * const [alice, bob] = [ecdh.keygen(), ecdh.keygen()];
   * const key = await ecdh.deriveKeyAsync(alice.secretKey, bob.publicKey, { length: 16 });
   * console.log(key.length); // 16
   * ```
   */
  readonly deriveKeyAsync: Single<DeriveKeyOptions, Promise<Bytes>>;
  /**
   * The paper's hashed secret. An invalid peer throws `ERR_INVALID_POINT`.
   *
   * @param secretKey - A secret key of this kind.
   * @param peerPublicKey - The other side's public key.
   * @param options - `length` and `implicitRejection`.
   * @returns The shared secret.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * const [alice, bob] = [ecdh.keygen(), ecdh.keygen()];
   * console.log(ecdh.getSharedSecret(alice.secretKey, bob.publicKey).length); // 32
   * ```
   */
  readonly getSharedSecret: Single<SharedSecretOptions, Bytes>;
  /**
   * `getSharedSecret` for each peer, with `null` where that would throw for the peer's bytes.
   *
   * @param secretKeyOrKeys - One secret key for all items, or an array with one for each.
   * @param peerPublicKeys - The other sides' public keys.
   * @param options - `length` and `implicitRejection`.
   * @returns A secret or `null` for each peer.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * const [alice, bob] = [ecdh.keygen(), ecdh.keygen()];
   * const secrets = ecdh.getSharedSecrets(alice.secretKey, [bob.publicKey, new Uint8Array(32)]);
   * console.log(secrets[0]?.length, secrets[1]); // 32 null
   * ```
   */
  readonly getSharedSecrets: Batch<SharedSecretOptions>;
  /**
   * `getSharedSecret`, batched like `deriveKeyAsync`.
   *
   * @param secretKey - A secret key of this kind.
   * @param peerPublicKey - The other side's public key.
   * @param options - `length` and `implicitRejection`.
   * @returns A promise of the secret. It rejects where `getSharedSecret` throws.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * const [alice, bob] = [ecdh.keygen(), ecdh.keygen()];
   * const secret = await ecdh.getSharedSecretAsync(alice.secretKey, bob.publicKey);
   * console.log(secret.length); // 32
   * ```
   */
  readonly getSharedSecretAsync: Single<SharedSecretOptions, Promise<Bytes>>;
  /**
   * A peer's key with 17.5 KiB of tables, with which an exchange costs what key generation does. An
   * invalid key throws `ERR_INVALID_POINT`.
   *
   * @param publicKey - The public key.
   * @returns The prepared key.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * const server = ecdh.prepare(ecdh.keygen().publicKey);
   * console.log(ecdh.getSharedSecret(ecdh.keygen().secretKey, server).length); // 32
   * ```
   */
  prepare(publicKey: PublicKey<'ecdh'>): PreparedKey;
}

const SHARED_SECRET_OPTIONS = ['length', 'implicitRejection'] as const;
const DERIVE_OPTIONS = ['info', 'length'] as const;

const keys = createKeyScheme('ecdh');

const readLength = (value: unknown = 32): number => readInteger(value, 1, 65536, 'options.length');

function createAgreement(options: unknown): KeyAgreement {
  const { length, implicitRejection } = readOptions(options, SHARED_SECRET_OPTIONS);
  const isImplicit = readFlag(implicitRejection, 'options.implicitRejection');
  const flags = isImplicit ? native.IMPLICIT_REJECTION : 0;
  const sharedSecretLength = readLength(length);
  return {
    keys,
    sharedSecretLength,
    createCall: (secretKey, { publicKey: peer, table }, output) =>
      table
        ? native.ecdhPrepared.createCall({ secretKey, peer, table }, output ?? sharedSecretLength)
        : native.ecdh.createCall({ secretKey, peer, flags }, output ?? sharedSecretLength),
  };
}

/** Calls `use` with the agreement of `deriveKey`, and a copy of `options.info` that it then wipes. */
function withDerivation<T>(
  options: unknown,
  use: (agreement: KeyAgreement, info: Uint8Array) => T,
): T {
  const { info: label, length } = readOptions(options, DERIVE_OPTIONS);
  const sharedSecretLength = readLength(length);
  return withScope((scope) => {
    const info = scope.adopt(readOptionalLabel(label, 'options.info'));
    const createCall: KeyAgreement['createCall'] = (secretKey, { publicKey: peer, table }) => {
      const operation = table ? native.derivePrepared : native.derive;
      return operation.createCall({ secretKey, peer, table, info }, sharedSecretLength);
    };
    return use({ keys, sharedSecretLength, createCall }, info);
  });
}

/** A long `info` is hashed in pieces, between which other tasks run. */
const deriveKeyAsync = (key: unknown, peerKey: unknown, options: unknown): Promise<Bytes | null> =>
  withDerivation(options, (agreement, info) => {
    if (info.length <= ASYNC_PIECE_BYTES) return exchangeAsync(agreement, key, peerKey);
    const [secretKey, { publicKey: peer }] = readExchange(keys, key, peerKey);
    const length = agreement.sharedSecretLength;
    return withScopeAsync((scope) => {
      const [infoCopy, state] = [scope.copy(info), scope.allocate(native.SPONGE_BYTES)];
      return native.startDeriving
        .callAsync({ secretKey, peer, length }, state)
        .then((isValid) => isValid && finishAsync(state, infoCopy, PAD_SHAKE, length));
    });
  });

const checkSecret = (secret: Bytes | null): Bytes =>
  secret ?? rejectPublicKey(keys, 'peerPublicKey');

const api: Ecdh = {
  ...createKeyFunctions(keys),
  prepare: (publicKey) => prepareKey(keys, publicKey, createTable),
  deriveKey: (key, peer, options) =>
    withDerivation(options, (agreement) => exchangeOne(agreement, key, peer)),
  deriveKeys: (key, peers, options) =>
    withDerivation(options, (agreement) => exchangeMany(agreement, key, peers)),
  deriveKeyAsync: (key, peer, options) =>
    runWithPendingLimit(() => deriveKeyAsync(key, peer, options), checkSecret),
  getSharedSecret: (key, peer, options) => exchangeOne(createAgreement(options), key, peer),
  getSharedSecrets: (key, peers, options) => exchangeMany(createAgreement(options), key, peers),
  getSharedSecretAsync: (key, peer, options) =>
    runWithPendingLimit(() => exchangeAsync(createAgreement(options), key, peer), checkSecret),
};

/** Diffie-Hellman key exchange. */
export const ecdh: Ecdh = freezeApi(
  PROTOCOL_AGREEMENT.attach(api, {
    ...createAgreement(undefined),
    kemId: 0x9767,
    noiseName: '9767',
    isUsablePeer: keys.isPublicKey,
  }),
);
