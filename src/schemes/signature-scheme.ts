/** Signatures on any curve, with the driver for single calls. */
import type { Call } from '../bindings/call.ts';
import { assertValid, runCall } from '../bindings/run.ts';
import type { KeyScheme } from '../keys/key-scheme.ts';
import { type Peer, readPeer } from '../keys/prepared-key.ts';
import { readLiveKey } from '../keys/secret-key.ts';
import { readBytes } from '../runtime/byte-arguments.ts';
import { type Bytes, getByteLength } from '../runtime/bytes.ts';
import { readEntropyOption, withEntropy } from './entropy.ts';

const SIGNATURE_BYTES = 64;

/** A signature, a message and a public key whose types and lengths are valid. */
export interface Claim extends Peer {
  readonly signature: Uint8Array;
  readonly message: Uint8Array;
}

export interface SignatureScheme {
  readonly keys: KeyScheme;
  /** Checks the type and the length. */
  readMessage(value: unknown, name: string, index?: number): Uint8Array;
  createSignCall(secretKey: Uint8Array, message: Uint8Array, entropy?: Uint8Array): Call;
  /** Returns the digest that verification takes. It may last only until the next call. */
  digestClaim(claim: Claim): Uint8Array;
  createVerifyCall(claim: Claim, digest: Uint8Array): Call;
  /** Throws for a key of the wrong length that is in another format, where `false` would mislead. */
  checkKeyFormat?(publicKey: Uint8Array): void;
}

/** Throws for a wrong type, and returns undefined for a wrong length. `index` is that of an item. */
export function checkClaim(
  scheme: SignatureScheme,
  signature: Uint8Array,
  message: Uint8Array,
  { publicKey, table }: Peer,
  index?: number,
): Claim | undefined {
  const isItem = index !== undefined;
  readBytes(signature, isItem ? 'items.signature' : 'signature', index);
  readBytes(publicKey, isItem ? 'items.publicKey' : 'publicKey', index);
  scheme.readMessage(message, isItem ? 'items.message' : 'message', index);
  if (getByteLength(publicKey) !== scheme.keys.publicKeyLength) {
    if (!isItem) scheme.checkKeyFormat?.(publicKey);
    return undefined;
  }
  if (getByteLength(signature) !== SIGNATURE_BYTES) return undefined;
  return { signature, message, publicKey, table };
}

export const verifyClaim = (scheme: SignatureScheme, claim: Claim | undefined): boolean =>
  !!claim && runCall(scheme.createVerifyCall(claim, scheme.digestClaim(claim))) !== null;

export interface SignatureDriver {
  sign(message: unknown, secretKey: unknown, options?: unknown): Bytes;
  verify(signature: Uint8Array, message: Uint8Array, publicKey: unknown): boolean;
  /** `checkClaim` for the arguments of a single call. */
  readClaim(signature: Uint8Array, message: Uint8Array, publicKey: unknown): Claim | undefined;
}

export function createSignatureDriver(scheme: SignatureScheme): SignatureDriver {
  const { kind } = scheme.keys;
  const readClaim: SignatureDriver['readClaim'] = (signature, message, publicKey) =>
    checkClaim(scheme, signature, message, readPeer(kind, publicKey, 'publicKey'));
  return {
    readClaim,
    verify: (signature, message, key) => verifyClaim(scheme, readClaim(signature, message, key)),
    sign(message, secretKey, options) {
      const extraEntropy = readEntropyOption(options);
      const key = readLiveKey(kind, secretKey);
      const bytes = scheme.readMessage(message, 'message');
      return runSignCall(extraEntropy, (entropy) => scheme.createSignCall(key, bytes, entropy));
    },
  };
}

export const runSignCall = (extraEntropy: unknown, create: (entropy?: Uint8Array) => Call): Bytes =>
  withEntropy(extraEntropy, (entropy) => assertValid(runCall(create(entropy))));
