/** The recipient types of public keys. Each derives the cipher that wraps the file key. */
import { assertValid } from '../../bindings/run.ts';
import type { Task } from '../../bindings/task.ts';
import * as native from '../../generated/hpke.ts';
import type { KeyScheme } from '../../keys/key-scheme.ts';
import { concatBytes } from '../../runtime/bytes.ts';
import { createDhkem } from '../../schemes/dhkem.ts';
import { KEM, type Kem } from '../../schemes/kem.ts';
import {
  expandSeed,
  PROTOCOL_AGREEMENT,
  type ProtocolAgreement,
  type RawKeyPair,
  readAgreement,
} from '../../schemes/protocol-agreement.ts';
import type { SecretScope } from '../../secret/scope.ts';
import { deriveCipher, encodeAscii, FILE_KEY_BYTES } from './key-derivation.ts';

export const WRAPPED_KEY_BYTES: number = FILE_KEY_BYTES + native.TAG_BYTES;
const X25519_KEM_ID = 0x20;
const MLKEM768_X25519_KEM_ID = 0x647a;

/** Each task returns null if the public key or `share` is invalid. */
export interface RecipientType {
  readonly keys: KeyScheme;
  /** The arguments of its stanza that precede the share. */
  readonly label: string;
  readonly isPostQuantum: boolean;
  readonly shareLength: number;
  readonly seedLength: number;
  /** If it returns false for any stanza, the specification requires decryption to abort. */
  isValidShare?(share: Uint8Array): boolean;
  encapsulate(
    scope: SecretScope,
    publicKey: Uint8Array,
    seed: Uint8Array,
  ): Task<[cipher: Uint8Array, share: Uint8Array] | null>;
  decapsulate(scope: SecretScope, key: RawKeyPair, share: Uint8Array): Task<Uint8Array | null>;
}

function createX25519Type(agreement: ProtocolAgreement): RecipientType {
  const { keys } = agreement;
  const info = encodeAscii('age-encryption.org/v1/X25519');
  function* exchange(
    scope: SecretScope,
    secret: Uint8Array,
    publicKey: Uint8Array,
    salt: Uint8Array,
  ): Task<Uint8Array | null> {
    const sharedSecret = scope.allocate(agreement.sharedSecretLength);
    if (!(yield agreement.createCall(secret, { publicKey }, sharedSecret))) return null;
    return yield* deriveCipher(scope, sharedSecret, salt, info);
  }
  return {
    keys,
    label: 'X25519',
    isPostQuantum: false,
    shareLength: keys.publicKeyLength,
    seedLength: keys.seedLength,
    isValidShare: agreement.isUsablePeer,
    *encapsulate(scope, publicKey, seed) {
      // The recipient salts with the canonical encoding of its key.
      const recipient = agreement.canonicalizeKey?.(publicKey) ?? publicKey;
      const { secret, publicKey: share } = yield* expandSeed(scope, keys, seed);
      const cipher = yield* exchange(scope, secret, recipient, concatBytes(share, recipient));
      return cipher && [cipher, share];
    },
    decapsulate: (scope, { secret, publicKey }, share) =>
      exchange(scope, secret, share, concatBytes(share, publicKey)),
  };
}

/** SealBase and OpenBase of HPKE, up to the cipher. */
function createHpkeType(kem: Kem): RecipientType {
  const { id: kemId, keys } = kem;
  const [label, info] =
    kemId === MLKEM768_X25519_KEM_ID
      ? ['mlkem768x25519', 'age-encryption.org/mlkem768x25519']
      : [`curve9767-hpke1 ${kemId.toString(16)}`, 'curve9767-age1'];
  let schedule: Uint8Array | undefined;
  function* setUpCipher(scope: SecretScope, sharedSecret: Uint8Array): Task<Uint8Array> {
    schedule ??= native.schedule.call({ info: encodeAscii(info), kemId });
    const context = scope.allocate(native.CONTEXT_BYTES);
    assertValid(yield native.setup.createCall({ sharedSecret, schedule, kemId }, context));
    return native.getContextCipher(context);
  }
  return {
    keys,
    label,
    isPostQuantum: keys.kind.startsWith('mlkem'),
    shareLength: kem.encLength,
    seedLength: kem.seedLength,
    *encapsulate(scope, publicKey, seed) {
      const result = yield* kem.encapsulate(scope, { publicKey }, seed);
      return result && [yield* setUpCipher(scope, result.sharedSecret), result.enc];
    },
    *decapsulate(scope, key, share) {
      const sharedSecret = yield* kem.decapsulate(scope, key, share);
      return sharedSecret && (yield* setUpCipher(scope, sharedSecret));
    },
  };
}

export function readRecipientType(scheme: unknown): RecipientType {
  const agreement = PROTOCOL_AGREEMENT.find(scheme);
  if (agreement?.kemId === X25519_KEM_ID) return createX25519Type(agreement);
  return createHpkeType(
    KEM.find(scheme) ?? createDhkem(readAgreement(scheme, ', or a KEM from curve9767/hybrid')),
  );
}
