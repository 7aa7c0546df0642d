/** `curve9767/frost`: threshold signatures (RFC 9591). */
import { group } from '../curves/curve9767/group.ts';
import { computeDigest } from '../curves/curve9767/hash.ts';
import { readHash, SHA3_256 } from '../curves/curve9767/hash-names.ts';
import { shake } from '../generated/curve9767.ts';
import { createFrost, type Frost } from '../protocols/frost/frost.ts';
import { readOptions } from '../runtime/arguments.ts';
import { readBytes, readCopy } from '../runtime/byte-arguments.ts';
import { type Bytes, concatBytes } from '../runtime/bytes.ts';
import { encodeUtf8 } from '../runtime/labels.ts';

export * from '../curves/common.ts';
export type { FrostDkg } from '../protocols/frost/dkg.ts';
export type { DealOptions, DkgOptions, Frost } from '../protocols/frost/frost.ts';
export type { FrostGroup, FrostShare } from '../protocols/frost/keys.ts';
export type { DigestOptions, FrostRound } from '../protocols/frost/round.ts';

/** Returns the bytes that a `schnorr` signature covers: see docs/formats.md. */
const prependOid = (hashId: number, digest: Uint8Array): Bytes =>
  concatBytes(encodeUtf8(`2.16.840.1.101.3.4.2.${hashId}:`, 'OID'), digest);

/** Any `threshold` of `count` signers produce an ordinary Schnorr signature, and fewer cannot. */
export const frost: Frost = /* @__PURE__ */ createFrost({
  group,
  context: 'FROST-CURVE9767-SHAKE256-v1',
  challengePrefix: 'curve9767-sign-e:',
  format: { kind: 'frost', shake },
  encodeMessage: (message) => prependOid(SHA3_256, computeDigest(readBytes(message, 'message'))),
  encodeDigest(digest, options) {
    const { id, length } = readHash(readOptions(options, ['hash']).hash);
    return prependOid(id, readCopy(digest, length, 'digest'));
  },
});
