/** The bytes of an update image: see docs/formats.md. */
import { readInteger, readOptions } from '../../runtime/arguments.ts';
import { readMessage } from '../../runtime/byte-arguments.ts';
import {
  allocateOffHeap,
  areEqual,
  type Bytes,
  getByteLength,
  writeBounded,
} from '../../runtime/bytes.ts';
import { describeType, fail, rejectArgument } from '../../runtime/errors.ts';
import { encodeUtf8 } from '../../runtime/labels.ts';
import { sha256 } from '../sha256.ts';
import {
  MAGIC,
  MAX_HEADER_BYTES,
  MAX_VERSION,
  MIN_HEADER_BYTES,
  PRODUCT_PATTERN,
  PRODUCT_RULE,
} from './constants.ts';

/** The signed fields of an image's header. */
export interface ImageOptions {
  /** The name that the device's policy requires: 1 to 32 printable ASCII characters. */
  readonly product: string;
  /** 0 to 2^32 − 1. A device rejects a version below its minimum. */
  readonly version: number;
  /** The offset of the payload: 128 to 65,536, and 256 by default. */
  readonly headerLength?: number | undefined;
}

export interface HeaderFields extends ImageOptions {
  readonly headerLength: number;
}

const FORMAT_VERSION = 1;
export const OFFSETS = {
  format: 8,
  headerLength: 12,
  payloadLength: 16,
  version: 20,
  keyId: 24,
  product: 32,
  signature: 64,
  padding: MIN_HEADER_BYTES,
} as const;
const DEFAULT_HEADER_BYTES = 256;

export function readProduct(value: unknown, name: string): string {
  if (typeof value === 'string' && PRODUCT_PATTERN.test(value)) return value;
  const actual = typeof value === 'string' ? 'another string' : describeType(value);
  return rejectArgument(name, PRODUCT_RULE, actual);
}

export function readHeaderFields(options: unknown): HeaderFields {
  const {
    product,
    version,
    headerLength = DEFAULT_HEADER_BYTES,
  } = readOptions(options, ['product', 'version', 'headerLength']);
  return {
    product: readProduct(product, 'options.product'),
    version: readInteger(version, 0, MAX_VERSION, 'options.version'),
    headerLength: readInteger(
      headerLength,
      MIN_HEADER_BYTES,
      MAX_HEADER_BYTES,
      'options.headerLength',
    ),
  };
}

export const getKeyId = (publicKey: Uint8Array): Uint8Array =>
  publicKey.subarray(0, OFFSETS.product - OFFSETS.keyId);

/** Returns an image with zeros for its signature. */
export function encodeImage(payload: unknown, publicKey: Uint8Array, fields: HeaderFields): Bytes {
  const payloadLength = getByteLength(readMessage(payload, 'payload'));
  // A bootloader would run whatever follows the header of an empty image.
  if (!payloadLength) rejectArgument('payload', 'at least 1 byte', 'empty');
  const bytes = allocateOffHeap(fields.headerLength + payloadLength);
  const view = new DataView(bytes.buffer);
  bytes.set(encodeUtf8(MAGIC, 'magic'));
  view.setUint32(OFFSETS.format, FORMAT_VERSION, true);
  view.setUint32(OFFSETS.headerLength, fields.headerLength, true);
  view.setUint32(OFFSETS.payloadLength, payloadLength, true);
  view.setUint32(OFFSETS.version, fields.version, true);
  bytes.set(getKeyId(publicKey), OFFSETS.keyId);
  bytes.set(encodeUtf8(fields.product, 'options.product'), OFFSETS.product);
  writeBounded(bytes, fields.headerLength, payloadLength, payload as Uint8Array);
  return bytes;
}

/** Returns the SHA-256 of every byte except the signature. */
export const hashImage = (bytes: Bytes): Bytes =>
  sha256
    .create()
    .update(bytes.subarray(0, OFFSETS.signature))
    .update(bytes.subarray(OFFSETS.padding))
    .digest();

/**
 * Returns true if a file of `length` bytes that starts with `prefix` is an image without its
 * signature field. A signature of that file would be valid for the image.
 */
export function isImageDigestInput(prefix: Uint8Array, length: number): boolean {
  if (prefix.length < OFFSETS.version) return false;
  if (!areEqual(prefix.subarray(0, OFFSETS.format), encodeUtf8(MAGIC, 'magic'))) return false;
  const view = new DataView(prefix.buffer, prefix.byteOffset);
  const imageLength =
    view.getUint32(OFFSETS.headerLength, true) + view.getUint32(OFFSETS.payloadLength, true);
  return length === imageLength - (OFFSETS.padding - OFFSETS.signature);
}

const rejectImage = (reason: string): never => fail('ERR_INVALID_IMAGE', `the image ${reason}`);

/** Checks the format and the lengths. The result is unauthenticated. `bytes` starts its buffer. */
export function decodeHeader(bytes: Bytes): HeaderFields {
  if (!areEqual(bytes.subarray(0, OFFSETS.format), encodeUtf8(MAGIC, 'magic'))) {
    rejectImage(`does not start with "${MAGIC}"`);
  }
  if (bytes.length < MIN_HEADER_BYTES) rejectImage('is truncated within its header');
  const view = new DataView(bytes.buffer);
  const readField = (field: keyof typeof OFFSETS): number => view.getUint32(OFFSETS[field], true);
  if (readField('format') !== FORMAT_VERSION) {
    rejectImage(`has format version ${readField('format')}, but only ${FORMAT_VERSION} is known`);
  }
  const headerLength = readField('headerLength');
  if (headerLength < MIN_HEADER_BYTES) {
    rejectImage(`has a header length of ${headerLength}, but the minimum is ${MIN_HEADER_BYTES}`);
  }
  const imageLength = headerLength + readField('payloadLength');
  if (bytes.length !== imageLength) {
    const defect = bytes.length < imageLength ? 'is truncated' : 'has trailing bytes';
    rejectImage(`${defect}: its header declares ${imageLength} bytes, but it has ${bytes.length}`);
  }
  if (!readField('payloadLength')) rejectImage('has an empty payload');
  const productField = bytes.subarray(OFFSETS.product, OFFSETS.signature);
  const product = String.fromCharCode(...productField).replace(/\0+$/, '');
  if (!PRODUCT_PATTERN.test(product)) rejectImage('has a malformed product name');
  return { product, version: readField('version'), headerLength };
}
