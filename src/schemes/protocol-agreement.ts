/** What a curve provides to the protocols that take it, as in `hpke(ecdh)`. */
import type { Task } from '../bindings/task.ts';
import type { KeyFunctions } from '../keys/key-functions.ts';
import type { KeyScheme } from '../keys/key-scheme.ts';
import { OpaqueType } from '../secret/opaque.ts';
import type { SecretScope } from '../secret/scope.ts';
import type { KeyAgreement } from './key-agreement.ts';

/** Its seeds, public keys and shared secrets have 32 bytes. */
export interface ProtocolAgreement extends KeyAgreement {
  /** The curve's identifier in HPKE, and its name in Noise. */
  readonly kemId: number;
  readonly noiseName: string;
  /** Returns true if an exchange with `publicKey` succeeds. It costs much less than one. */
  isUsablePeer(publicKey: Uint8Array): boolean;
  /** On a curve where a key has several encodings. Returns the one that its owner computes. */
  canonicalizeKey?(publicKey: Uint8Array): Uint8Array;
}

/** `ecdh` or `x25519`, and for HPKE also a hybrid. */
export interface ProtocolCurve<Kind extends string> extends KeyFunctions<Kind> {
  prepare(publicKey: Uint8Array): unknown;
}

/** Raise the version with any change to a `ProtocolAgreement`, a `KeyScheme` or a `Call`. */
export const PROTOCOL_AGREEMENT: OpaqueType<ProtocolAgreement> = /* @__PURE__ */ new OpaqueType(
  'ProtocolAgreement',
  1,
);

const EXPECTED_CURVE = 'ecdh from curve9767, or x25519 from curve9767/montgomery, of this version';

/** `alternative` ends the list of what the caller accepts. */
export const readAgreement = (curve: unknown, alternative = ''): ProtocolAgreement =>
  PROTOCOL_AGREEMENT.read(curve, 'curve', undefined, EXPECTED_CURVE + alternative);

/** A key pair in the form that a `KeyAgreement` takes. */
export interface RawKeyPair {
  readonly secret: Uint8Array;
  readonly publicKey: Uint8Array;
  /** A hybrid key's expanded matrix, which is public. */
  readonly mlkemTable?: Uint8Array | undefined;
}

/** Derives the key pair of `seed` in `scope`. The pair may include `seed` itself. */
export function* expandSeed(
  scope: SecretScope,
  keys: KeyScheme,
  seed: Uint8Array,
): Task<RawKeyPair> {
  const output = scope.allocate(keys.keygen.shape.outputLength);
  yield keys.keygen.createCall({ secret: seed }, output);
  if (keys.isSeedKey) return { secret: seed, publicKey: output };
  return { secret: output, publicKey: output.subarray(output.length - keys.publicKeyLength) };
}

/** Ends the error message if a protocol finds no random generator. */
export const NO_RANDOM_ADVICE = 'every message needs a fresh key, which cannot be made without it';
