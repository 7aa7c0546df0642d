/** Update images as docs/formats.md defines them, built without the library's image code. */
import { createHash } from 'node:crypto';
import { schnorr } from 'curve9767';
import { shake } from './c-api.ts';

export const [INVALID_IMAGE, WRONG_PRODUCT, ROLLBACK] = [11, 12, 13];
export const VERIFIER_BYTES = 256;
export const OFFSETS = {
  format: 8,
  headerLength: 12,
  payloadLength: 16,
  version: 20,
  keyId: 24,
  product: 32,
  signature: 64,
};
export const SIGNERS = [0, 1, 2, 3, 4].map((index) => schnorr.keygen(shake(`signer ${index}`)));

/** Writes the key ID and the signature of `signer` to `image`, and returns it. */
export function signImage(image, signer = SIGNERS[0]) {
  image.set(signer.publicKey.subarray(0, 8), OFFSETS.keyId);
  const digest = createHash('sha256').update(image.subarray(0, 64)).update(image.subarray(128));
  image.set(
    schnorr.signDigest(digest.digest(), signer.secretKey, { hash: 'sha256' }),
    OFFSETS.signature,
  );
  return image;
}

export function buildImage(options = {}) {
  const { payload = shake('payload', 100), product = 'sensor', version = 7 } = options;
  const { headerLength = 256, signer } = options;
  const header = Buffer.alloc(headerLength);
  header.write('c9767img');
  header.writeUInt32LE(1, OFFSETS.format);
  header.writeUInt32LE(headerLength, OFFSETS.headerLength);
  header.writeUInt32LE(payload.length, OFFSETS.payloadLength);
  header.writeUInt32LE(version, OFFSETS.version);
  header.write(product, OFFSETS.product);
  return signImage(Buffer.concat([header, payload]), signer);
}

/** Returns a curve9767_image_policy, as an argument of a call. */
export const createPolicy = ({
  signers = [SIGNERS[0]],
  product = 'sensor',
  minVersion = 0,
} = {}) => [
  Buffer.concat(signers.map((signer) => signer.publicKey)),
  signers.length,
  Buffer.from(`${product}\0`),
  minVersion,
];
