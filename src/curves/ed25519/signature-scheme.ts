/** Ed25519 as a `SignatureScheme`. Verification takes variable time. */
import { runBatch } from '../../bindings/batch.ts';
import { assertValid } from '../../bindings/run.ts';
import { createStandardFormats } from '../../encoding/standard-formats.ts';
import * as native from '../../generated/ed25519.ts';
import { readExactly, readMessage } from '../../runtime/byte-arguments.ts';
import { createView, getByteLength } from '../../runtime/bytes.ts';
import type { BatchSignatureScheme } from '../../schemes/signature-batches.ts';
import { getPrimeKeyDefaults } from '../prime.ts';
import { importNaclKey } from './nacl-key.ts';

const DIGEST_BYTES = native.challenge.shape.outputLength;
/** The start of SPKI, or of any text. */
const ENCODED_KEY_PATTERN = /^(0.0\cE\cF|(\xef\xbb\xbf)?[\s -~]{32})/s;
const ENCODED_KEY_PREFIX_BYTES = 40;

/** The output of `challenge` includes the signature and the key, so each is read only once. */
const latestDigest = new Uint8Array(DIGEST_BYTES);

export const ed25519Scheme: BatchSignatureScheme = {
  keys: {
    // Passing the namespace would keep every operation in a bundle.
    ...getPrimeKeyDefaults({ name: native.name, bytes: native.bytes, shake: native.shake }),
    keygen: native.keygen,
    seedName: 'seed',
    seedRange: 'random',
    standard: createStandardFormats('Ed25519', native.bytes, importNaclKey),
    isPublicKey: (publicKey) => !!native.check.tryCall({ publicKey }),
    publicKeyDefects: 'is not the canonical encoding of a point, or has small order',
  },
  readMessage,
  createSignCall: (secretKey, message) => native.sign.createCall({ secretKey, message }),
  digestClaim: (claim) => native.challenge.call(claim, latestDigest),
  digestClaims(claims) {
    const digests = new ArrayBuffer(claims.length * DIGEST_BYTES);
    const calls = claims.map((claim, i) =>
      native.challenge.createCall(claim, new Uint8Array(digests, i * DIGEST_BYTES, DIGEST_BYTES)),
    );
    return runBatch(calls).map(assertValid);
  },
  digestClaimAsync: (claim) => native.challenge.callAsync(claim).then(assertValid),
  createVerifyCall: ({ table }, digest) =>
    (table ? native.verifyPrepared : native.verify).createCall({ digest, table }),
  createCombinedCall: (_claim, digest) => native.verifyMany.createCall({ digest }),
  getMinCombinedCount: (isPrepared) => (isPrepared ? 32 : 2),
  checkKeyFormat(publicKey) {
    if (getByteLength(publicKey) <= ENCODED_KEY_PREFIX_BYTES) return;
    const prefix = String.fromCharCode(...createView(publicKey, 0, ENCODED_KEY_PREFIX_BYTES));
    if (ENCODED_KEY_PATTERN.test(prefix)) readExactly(publicKey, native.bytes, 'publicKey');
  },
};
