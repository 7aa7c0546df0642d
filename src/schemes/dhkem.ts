/** DHKEM with HKDF-SHA256, from section 4.1 of RFC 9180. */
import type { Call } from '../bindings/call.ts';
import { assertValid } from '../bindings/run.ts';
import * as native from '../generated/hpke.ts';
import { allocateOffHeap, createView } from '../runtime/bytes.ts';
import type { Kem } from './kem.ts';
import { expandSeed, type ProtocolAgreement } from './protocol-agreement.ts';

export function createDhkem(agreement: ProtocolAgreement): Kem {
  const { keys, kemId, sharedSecretLength } = agreement;
  const encLength = keys.publicKeyLength;
  const createExtractCall = (dh: Uint8Array, enc: Uint8Array, recipient: Uint8Array): Call =>
    native.extractSharedSecret.createCall({ dh, enc, recipient, kemId }, dh);

  return {
    id: kemId,
    keys,
    encLength,
    seedLength: keys.seedLength,

    *encapsulate(scope, { publicKey, table }, seed) {
      const recipient = new Uint8Array(agreement.canonicalizeKey?.(publicKey) ?? publicKey);
      const { secret, publicKey: enc } = yield* expandSeed(scope, keys, seed);
      const dh = scope.allocate(sharedSecretLength);
      if (!(yield agreement.createCall(secret, { publicKey: recipient, table }, dh))) return null;
      return { sharedSecret: assertValid(yield createExtractCall(dh, enc, recipient)), enc };
    },

    *decapsulate(scope, key, message) {
      const enc = new Uint8Array(createView(message, 0, encLength));
      const recipient = new Uint8Array(key.publicKey);
      const dh = scope.allocate(sharedSecretLength);
      if (!(yield agreement.createCall(key.secret, { publicKey: enc }, dh))) return null;
      return yield createExtractCall(dh, enc, recipient);
    },

    // The caller's `keygen` receives this array, so it must not be a view of a slab.
    deriveSeed: (scope, ikm) =>
      native.deriveSecretKey.call({ ikm, kemId }, scope.adopt(allocateOffHeap(keys.seedLength))),
  };
}
