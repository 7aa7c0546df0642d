/** What the prime-field curves have in common. */
import { runWithPendingLimit } from '../bindings/pending-limit.ts';
import type { BackendChoice } from '../bindings/select.ts';
import type { TextFormat } from '../encoding/key-text.ts';
import { createKeyFunctions, type KeyFunctions } from '../keys/key-functions.ts';
import { type KeyScheme, rejectPublicKey } from '../keys/key-scheme.ts';
import type { PublicKey } from '../keys/public-key-types.ts';
import type { SecretKey } from '../keys/secret-key.ts';
import { readChoice, readOptions } from '../runtime/arguments.ts';
import type { Bytes } from '../runtime/bytes.ts';
import {
  exchangeAsync,
  exchangeMany,
  exchangeOne,
  type KeyAgreement,
} from '../schemes/key-agreement.ts';

/** The default export of a curve's generated file. */
export interface PrimeModule<Name> {
  readonly name: Name;
  readonly bytes: number;
  readonly shake: TextFormat['shake'];
}

export interface PrimeKeyFunctions<Kind extends string> extends KeyFunctions<Kind> {
  /**
   * The back end that this curve runs on, and why no faster one does.
   *
   * @returns The back end's name, and the reason.
   * @throws `ERR_BACKEND` if no back end can run.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/montgomery';
   * console.log(x25519.backend().name);
   * ```
   */
  backend(): BackendChoice;
}

/** Key exchange that returns a bare coordinate. */
export interface PrimeExchange<Kind extends string, PeerType = PublicKey<Kind>>
  extends PrimeKeyFunctions<Kind> {
  /** In bytes. */
  readonly lengths: {
    readonly secretKey: number;
    readonly publicKey: number;
    readonly sharedSecret: number;
  };
  /**
   * The bare coordinate: hash it, with both public keys, before using it as a key. A peer that is
   * not on a Weierstrass curve, or has low order on a Montgomery one, throws `ERR_INVALID_POINT`.
   *
   * @param secretKey - A secret key of this kind.
   * @param peerPublicKey - The other side's public key.
   * @returns The shared secret.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/montgomery';
   * const [alice, bob] = [x25519.keygen(), x25519.keygen()];
   * console.log(x25519.getSharedSecret(alice.secretKey, bob.publicKey).length); // 32
   * ```
   */
  getSharedSecret(secretKey: SecretKey<Kind>, peerPublicKey: PeerType): Bytes;
  /**
   * The same, in one batch with other calls made close by; off the main thread on the addon.
   *
   * @param secretKey - A secret key of this kind.
   * @param peerPublicKey - The other side's public key.
   * @returns A promise of the secret. It rejects where `getSharedSecret` throws.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/montgomery';
   * const [alice, bob] = [x25519.keygen(), x25519.keygen()];
   * const secret = await x25519.getSharedSecretAsync(alice.secretKey, bob.publicKey);
   * console.log(secret.length); // 32
   * ```
   */
  getSharedSecretAsync(secretKey: SecretKey<Kind>, peerPublicKey: PeerType): Promise<Bytes>;
  /**
   * `getSharedSecret` for each peer, with `null` where that would throw for the peer's bytes.
   *
   * @param secretKeyOrKeys - One secret key for all items, or an array with one for each.
   * @param peerPublicKeys - The other sides' public keys.
   * @returns A secret or `null` for each peer.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type.
   * @throws `ERR_INVALID_KEY` for a key of another kind, and `ERR_KEY_DESTROYED` for a destroyed one.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/montgomery';
   * const [alice, bob] = [x25519.keygen(), x25519.keygen()];
   * const secrets = x25519.getSharedSecrets(alice.secretKey, [bob.publicKey, new Uint8Array(32)]);
   * console.log(secrets[0]?.length, secrets[1]); // 32 null
   * ```
   */
  getSharedSecrets(
    secretKeyOrKeys: SecretKey<Kind> | readonly SecretKey<Kind>[],
    peerPublicKeys: readonly PeerType[],
  ): (Bytes | null)[];
}

type KeyDefaults = Pick<
  KeyScheme,
  'kind' | 'shake' | 'seedLength' | 'seedName' | 'publicKeyLength'
>;

/** Returns the part of a key scheme that follows from secrets and public keys of the field's size. */
export function getPrimeKeyDefaults({ name, bytes, shake }: PrimeModule<string>): KeyDefaults {
  return { kind: name, shake, seedLength: bytes, seedName: 'secret', publicKeyLength: bytes };
}

export const createPrimeKeyFunctions = <Kind extends string>(
  keys: KeyScheme,
): PrimeKeyFunctions<Kind> => ({
  ...createKeyFunctions(keys as KeyScheme<Kind>),
  backend: () => keys.keygen.nativeModule.getChoice(),
});

export function createPrimeExchange<Kind extends string, PeerType = PublicKey<Kind>>(
  agreement: KeyAgreement,
): PrimeExchange<Kind, PeerType> {
  const { keys, sharedSecretLength: sharedSecret } = agreement;
  const { seedLength: secretKey, publicKeyLength: publicKey } = keys;
  const checkSecret = (secret: Bytes | null): Bytes =>
    secret ?? rejectPublicKey(keys, 'peerPublicKey');
  return {
    ...createPrimeKeyFunctions<Kind>(keys),
    lengths: Object.freeze({ secretKey, publicKey, sharedSecret }),
    getSharedSecret: (key, peer) => exchangeOne(agreement, key, peer),
    getSharedSecrets: (key, peers) => exchangeMany(agreement, key, peers),
    getSharedSecretAsync: (key, peer) =>
      runWithPendingLimit(() => exchangeAsync(agreement, key, peer), checkSecret),
  };
}

/** Returns true if `options.route` is `otherRoute`. */
export function readRoute(options: unknown, defaultRoute: string, otherRoute: string): boolean {
  const { route = defaultRoute } = readOptions(options, ['route']);
  return readChoice(route, [defaultRoute, otherRoute], 'options.route') === otherRoute;
}
