/** Signing and verifying update images. */
import { type SchnorrSecretKey, schnorr } from '../../curves/curve9767/schnorr.ts';
import { schnorrKeys } from '../../curves/curve9767/signature-scheme.ts';
import { rejectPublicKey } from '../../keys/key-scheme.ts';
import { readPeer } from '../../keys/prepared-key.ts';
import type { VerifyingKey } from '../../keys/public-key-types.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readInteger, readList, readOptions } from '../../runtime/arguments.ts';
import { readBytes, readCopy } from '../../runtime/byte-arguments.ts';
import { areEqual, type Bytes, copyBytes } from '../../runtime/bytes.ts';
import { fail, rejectArgument } from '../../runtime/errors.ts';
import { MAX_VERSION } from './constants.ts';
import {
  decodeHeader,
  encodeImage,
  getKeyId,
  hashImage,
  type ImageOptions,
  OFFSETS,
  readHeaderFields,
  readProduct,
} from './format.ts';

type SchnorrPublicKey = VerifyingKey<'schnorr'>;

/** The images that `verify` accepts. */
export interface ImagePolicy {
  /** Any one of these may have signed the image. */
  readonly publicKeys: readonly SchnorrPublicKey[];
  /** The required product name. By default, any is accepted. */
  readonly product?: string | undefined;
  /** The lowest version that is accepted; 0 by default. */
  readonly minVersion?: number | undefined;
}

/** The contents of an authentic image. */
export interface VerifiedImage {
  readonly payload: Bytes;
  readonly product: string;
  readonly version: number;
  /** The index in `publicKeys` of the key that signed the image. */
  readonly keyIndex: number;
}

export interface Images {
  /**
   * Builds a signed image. The same arguments give the same bytes.
   *
   * @param payload - The firmware, of at most 1 GiB.
   * @param secretKey - A `schnorr` key.
   * @param options - The `product`, `version` and `headerLength`.
   * @returns The header, followed by the payload.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or range.
   * @throws `ERR_INVALID_KEY` for a key of another kind.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * import { image } from 'curve9767/image';
   * const { secretKey } = schnorr.keygen();
   * console.log(image.sign(new Uint8Array(100), secretKey, { product: 'sensor', version: 2 }).length); // 356
   * ```
   */
  sign(payload: Uint8Array, secretKey: SchnorrSecretKey, options: ImageOptions): Bytes;
  /**
   * Computes what an external signer, such as a FROST group, signs with `{ hash: 'sha256' }`.
   *
   * @param payload - The firmware, of at most 1 GiB.
   * @param publicKey - The signer's public key, which the header identifies.
   * @param options - The `product`, `version` and `headerLength`.
   * @returns The 32-byte digest.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type, length or range.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * import { image } from 'curve9767/image';
   * const { publicKey } = schnorr.keygen();
   * console.log(image.digest(new Uint8Array(100), publicKey, { product: 'sensor', version: 2 }).length); // 32
   * ```
   */
  digest(payload: Uint8Array, publicKey: SchnorrPublicKey, options: ImageOptions): Bytes;
  /**
   * Builds an image around a signature of `digest(payload, publicKey, options)`.
   *
   * @param signature - The 64-byte signature.
   * @param payload - As for `digest`.
   * @param publicKey - As for `digest`.
   * @param options - As for `digest`.
   * @returns The header, followed by the payload.
   * @throws `ERR_INVALID_SIGNATURE` if the signature is not valid for the other arguments.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type, length or range.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * import { image } from 'curve9767/image';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const [payload, options] = [new Uint8Array(100), { product: 'sensor', version: 2 }];
   * const digest = image.digest(payload, publicKey, options);
   * const signature = schnorr.signDigest(digest, secretKey, { hash: 'sha256' });
   * console.log(image.assemble(signature, payload, publicKey, options).length); // 356
   * ```
   */
  assemble(
    signature: Uint8Array,
    payload: Uint8Array,
    publicKey: SchnorrPublicKey,
    options: ImageOptions,
  ): Bytes;
  /**
   * Verifies an image.
   *
   * @param bytes - One whole image, with nothing after it.
   * @param policy - The `publicKeys`, and optionally the `product` and `minVersion`.
   * @returns The payload and the signed fields.
   * @throws `ERR_INVALID_IMAGE` for a malformed header, or a length other than the header's.
   * @throws `ERR_INVALID_SIGNATURE` if the image was changed, or none of the keys signed it.
   * @throws `ERR_WRONG_PRODUCT` for an authentic image of another product.
   * @throws `ERR_ROLLBACK` for an authentic image whose version is below `minVersion`.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type, length or range.
   * @throws `ERR_INVALID_POINT` for an invalid public key.
   * @example
   * ```ts
   * import { schnorr } from 'curve9767';
   * import { image } from 'curve9767/image';
   * const { secretKey, publicKey } = schnorr.keygen();
   * const signed = image.sign(new Uint8Array(100), secretKey, { product: 'sensor', version: 2 });
   * console.log(image.verify(signed, { publicKeys: [publicKey], product: 'sensor' }).version); // 2
   * ```
   */
  verify(bytes: Uint8Array, policy: ImagePolicy): VerifiedImage;
}

const SHA256 = { hash: 'sha256' } as const;
const SIGNATURE_BYTES = OFFSETS.padding - OFFSETS.signature;

/** Returns the bytes or the prepared key's bytes, unchecked. It may run the traps of a proxy. */
const unwrapPublicKey = (value: unknown, name: string): unknown =>
  readPeer(schnorrKeys.kind, value, name).publicKey;

function copyPublicKey(value: unknown, name: string): Bytes {
  const publicKey = readCopy(value, schnorrKeys.publicKeyLength, name);
  return schnorrKeys.isPublicKey(publicKey) ? publicKey : rejectPublicKey(schnorrKeys, name);
}

const readSignerKey = (value: unknown): Bytes =>
  copyPublicKey(unwrapPublicKey(value, 'publicKey'), 'publicKey');

function readPublicKeys(value: unknown): Bytes[] {
  const name = 'policy.publicKeys';
  const keys = readList(value, name).map((key, i) => unwrapPublicKey(key, `${name}[${i}]`));
  if (!keys.length) rejectArgument(name, 'at least one key', 'empty');
  return keys.map((key, i) => copyPublicKey(key, `${name}[${i}]`));
}

/** Returns the index of the key that signed `bytes`, or throws. */
function findSignerIndex(bytes: Bytes, publicKeys: readonly Bytes[]): number {
  const hasKeyId = (publicKey: Bytes): boolean =>
    areEqual(getKeyId(publicKey), bytes.subarray(OFFSETS.keyId, OFFSETS.product));
  if (!publicKeys.some(hasKeyId)) {
    fail('ERR_INVALID_SIGNATURE', 'the key ID in the image matches none of the public keys');
  }
  const [signature, digest] = [
    bytes.subarray(OFFSETS.signature, OFFSETS.padding),
    hashImage(bytes),
  ];
  const index = publicKeys.findIndex(
    (publicKey) =>
      hasKeyId(publicKey) && schnorr.verifyDigest(signature, digest, publicKey, SHA256),
  );
  if (index >= 0) return index;
  return fail('ERR_INVALID_SIGNATURE', 'the signature does not match the header and the payload');
}

/** Signed update images, with a product name and a version. */
export const image: Images = /* @__PURE__ */ freezeApi<Images>({
  sign(payload, secretKey, options) {
    const fields = readHeaderFields(options);
    const bytes = encodeImage(payload, schnorr.getPublicKey(secretKey), fields);
    bytes.set(schnorr.signDigest(hashImage(bytes), secretKey, SHA256), OFFSETS.signature);
    return bytes;
  },

  digest(payload, publicKey, options) {
    const fields = readHeaderFields(options);
    return hashImage(encodeImage(payload, readSignerKey(publicKey), fields));
  },

  assemble(signature, payload, publicKey, options) {
    const fields = readHeaderFields(options);
    const signerKey = readSignerKey(publicKey);
    const bytes = encodeImage(payload, signerKey, fields);
    bytes.set(readCopy(signature, SIGNATURE_BYTES, 'signature'), OFFSETS.signature);
    findSignerIndex(bytes, [signerKey]);
    return bytes;
  },

  verify(bytes, policy) {
    const {
      publicKeys,
      product: expectedProduct,
      minVersion = 0,
    } = readOptions(policy, ['publicKeys', 'product', 'minVersion'], 'policy');
    if (expectedProduct !== undefined) readProduct(expectedProduct, 'policy.product');
    const minimum = readInteger(minVersion, 0, MAX_VERSION, 'policy.minVersion');
    const keys = readPublicKeys(publicKeys);
    // Another thread may write to `bytes`, so the checks and the result use one copy.
    const copy = copyBytes(readBytes(bytes, 'bytes'));
    const { product, version, headerLength } = decodeHeader(copy);
    const keyIndex = findSignerIndex(copy, keys);
    if (expectedProduct !== undefined && product !== expectedProduct) {
      fail('ERR_WRONG_PRODUCT', `the image is for another product, "${product}"`);
    }
    if (version < minimum) {
      fail('ERR_ROLLBACK', `the image has version ${version}, but the minimum is ${minimum}`);
    }
    return { payload: copyBytes(copy.subarray(headerLength)), product, version, keyIndex };
  },
});
