/** ML-KEM-768 combined with a curve, by the CG framework of draft-irtf-cfrg-concrete-hybrid-kems. */
import * as native from '../generated/mlkem.ts';
import type { KeyScheme } from '../keys/key-scheme.ts';
import {
  allocateOffHeap,
  concatBytes,
  copyBytes,
  copySecret,
  createView,
} from '../runtime/bytes.ts';
import { encodeUtf8 } from '../runtime/labels.ts';
import type { SecretScope } from '../secret/scope.ts';
import type { Kem } from './kem.ts';
import { expandSeed, type ProtocolAgreement } from './protocol-agreement.ts';

export interface HybridParameters {
  readonly kemId: number;
  /** The combiner's label, in ASCII. */
  readonly label: string;
}

const { CURVE_BYTES, MLKEM_CIPHERTEXT_BYTES, MLKEM_KEY_BYTES, MLKEM_SECRET_BYTES } = native;
const MESSAGE_BYTES = 32;

/** Returns ML-KEM's part of a public key, and the curve's. */
export const getMlkemKey = (publicKey: Uint8Array): Uint8Array =>
  createView(publicKey, 0, MLKEM_KEY_BYTES);
export const getCurveKey = (publicKey: Uint8Array): Uint8Array =>
  createView(publicKey, MLKEM_KEY_BYTES, CURVE_BYTES);

/** A key's `secret` is ML-KEM's and then the curve's. */
export function createHybridKem(
  agreement: ProtocolAgreement,
  keys: KeyScheme,
  { kemId, label }: HybridParameters,
): Kem {
  const labelLength = label.length;
  const template = new Uint8Array(native.TRANSCRIPT_BYTES);
  native.getTranscriptLabel(template).set(encodeUtf8(label, 'label'));

  /** The transcript holds the only copy of the curve's keys that a task reads. */
  function startTranscript(scope: SecretScope, publicKey: Uint8Array) {
    const transcript = scope.allocate(native.TRANSCRIPT_BYTES);
    const recipientKey = native.getTranscriptRecipientKey(transcript);
    transcript.set(template);
    recipientKey.set(getCurveKey(publicKey));
    return {
      transcript,
      recipientKey,
      exchange: native.getTranscriptExchange(transcript),
      ephemeralKey: native.getTranscriptEphemeralKey(transcript),
    };
  }

  return {
    id: kemId,
    keys,
    encLength: MLKEM_CIPHERTEXT_BYTES + CURVE_BYTES,
    seedLength: MESSAGE_BYTES + CURVE_BYTES,

    *encapsulate(scope, { publicKey, table, mlkemTable }, seed, isDeferred) {
      const { transcript, recipientKey, exchange, ephemeralKey } = startTranscript(
        scope,
        publicKey,
      );
      const mlkemKey = getMlkemKey(isDeferred && !mlkemTable ? copyBytes(publicKey) : publicKey);
      const ephemeral = yield* expandSeed(scope, agreement.keys, seed.subarray(MESSAGE_BYTES));
      ephemeralKey.set(ephemeral.publicKey);
      const peer = { publicKey: recipientKey, table };
      if (!(yield agreement.createCall(ephemeral.secret, peer, exchange))) return null;

      const message = seed.subarray(0, MESSAGE_BYTES);
      const args = { transcript, message, labelLength, publicKey: mlkemKey, table: mlkemTable };
      const enc = yield (mlkemTable ? native.encapsulatePrepared : native.encapsulate).createCall(
        args,
      );
      if (!enc) return null;
      // The core returns the shared secret where the ephemeral key belongs.
      copySecret(exchange, enc.subarray(MLKEM_CIPHERTEXT_BYTES));
      enc.set(ephemeralKey, MLKEM_CIPHERTEXT_BYTES);
      return { sharedSecret: exchange, enc };
    },

    *decapsulate(scope, key, message, isDeferred) {
      const { transcript, exchange, ephemeralKey } = startTranscript(scope, key.publicKey);
      const secret = isDeferred ? scope.copy(key.secret) : key.secret;
      ephemeralKey.set(createView(message, MLKEM_CIPHERTEXT_BYTES, CURVE_BYTES));
      const curveSecret = secret.subarray(MLKEM_SECRET_BYTES);
      if (!(yield agreement.createCall(curveSecret, { publicKey: ephemeralKey }, exchange))) {
        return null;
      }
      const secretKey = secret.subarray(0, MLKEM_SECRET_BYTES);
      const ciphertext = createView(message, 0, MLKEM_CIPHERTEXT_BYTES);
      const args = { transcript, secretKey, ciphertext, labelLength, table: key.mlkemTable };
      return yield native.decapsulate.createCall(args, exchange);
    },

    // SHAKE256.LabeledDerive(ikm, "DeriveKeyPair", "", 32), from draft-ietf-hpke-pq.
    deriveSeed(scope, ikm) {
      const derivation = encodeUtf8('DeriveKeyPair', 'label');
      const suffix = concatBytes(
        encodeUtf8('HPKE-v1KEM', 'suite'),
        Uint8Array.of(kemId >> 8, kemId, 0, derivation.length),
        derivation,
        Uint8Array.of(0, keys.seedLength),
      );
      const seed = scope.adopt(allocateOffHeap(keys.seedLength));
      return keys.shake.call({ prefix: ikm, message: suffix }, seed);
    },
  };
}
