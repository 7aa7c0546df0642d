/**
 * SPKI (RFC 5280), PKCS #8 (RFC 5958) and SEC 1's ECPrivateKey, for the algorithms of RFC 5480 and
 * RFC 8410. Only tags and lengths decide a branch, never the bytes of a key.
 */
import { type Bytes, concatBytes } from '../runtime/bytes.ts';
import { bytesToHex, hexToBytes } from './hex.ts';
import { rejectKey } from './key-input.ts';
import { CERTIFICATE, ENCRYPTED, type ParsedKey } from './parsed-key.ts';

const [INTEGER, BIT_STRING, OCTET_STRING, SEQUENCE] = [2, 3, 4, 0x30];
/** Set in the tag of an element that consists of others. DER forbids it for strings. */
const CONSTRUCTED = 0x20;
const [EXPLICIT_0, EXPLICIT_1, IMPLICIT_1] = [0xa0, 0xa1, 0x81];
const MAX_ELEMENT_COUNT = 9;

const EC_OID = '06072a8648ce3d0201';

/** The content of each AlgorithmIdentifier. The last three occur only in error messages. */
const ALGORITHMS: Readonly<Record<string, string>> = {
  X25519: '06032b656e',
  X448: '06032b656f',
  Ed25519: '06032b6570',
  'P-192': `${EC_OID}06082a8648ce3d030101`,
  'P-224': `${EC_OID}06052b81040021`,
  'P-256': `${EC_OID}06082a8648ce3d030107`,
  'P-384': `${EC_OID}06052b81040022`,
  'P-521': `${EC_OID}06052b81040023`,
  Ed448: '06032b6571',
  secp256k1: `${EC_OID}06052b8104000a`,
  RSA: '06092a864886f70d0101010500',
};

export const KNOWN_CURVES: readonly string[] = /* @__PURE__ */ Object.keys(ALGORITHMS);

export const isNist = (curve: string): boolean => curve[0] === 'P';

const rejectMalformed = (): never =>
  rejectKey('is not SPKI, PKCS #8 or SEC 1, or was truncated or changed');

const rejectBer = (): never =>
  rejectKey('is BER, but must be DER: `openssl pkey -inform DER` converts it');

type DerElement = readonly [tag: number, content: Uint8Array];
type Contents = [Uint8Array, Uint8Array, Uint8Array];

function parseElements(bytes: Uint8Array): DerElement[] {
  const elements: DerElement[] = [];
  for (let offset = 0; offset < bytes.length;) {
    const tag = bytes[offset++] as number;
    let length = bytes[offset++] ?? rejectMalformed();
    if (length >= 0x80) {
      const lengthEnd = offset + length - 0x80;
      if (length > 0x84 || lengthEnd > bytes.length) rejectMalformed();
      const hasLeadingZero = bytes[offset] === 0;
      for (length = 0; offset < lengthEnd;) length = length * 256 + (bytes[offset++] as number);
      // An indefinite length has no length bytes, and so is 0 here.
      if (hasLeadingZero || length < 0x80) rejectBer();
    }
    if (tag === (CONSTRUCTED | BIT_STRING) || tag === (CONSTRUCTED | OCTET_STRING)) rejectBer();
    if (offset + length > bytes.length || elements.length >= MAX_ELEMENT_COUNT) rejectMalformed();
    elements.push([tag, bytes.subarray(offset, offset + length)]);
    offset += length;
  }
  return elements;
}

/** Removes the first element and returns its content, if it has `tag`. */
const shiftElement = (elements: DerElement[], tag: number): Uint8Array | undefined =>
  elements[0]?.[0] === tag ? elements.shift()?.[1] : undefined;

/** Returns the content of `bytes`, which must be exactly one element with `tag`. */
function unwrapElement(tag: number, bytes: Uint8Array): Uint8Array {
  const elements = parseElements(bytes);
  const content = shiftElement(elements, tag);
  return content && !elements.length ? content : rejectMalformed();
}

/** A BIT STRING starts with its number of unused bits, which must be 0 in a key. */
const readBitString = (content: Uint8Array): Uint8Array =>
  content[0] === 0 ? content.subarray(1) : rejectMalformed();

/** Returns '' for an unknown algorithm. */
function getCurveName(algorithm: string): string {
  if (algorithm.startsWith(`${EC_OID}30`)) {
    rejectKey('has explicit curve parameters: `openssl ec -param_enc named_curve` converts it');
  }
  return KNOWN_CURVES.find((name) => ALGORITHMS[name] === algorithm) ?? '';
}

/** Reads the optional public key that ends a secret key, and rejects any further element. */
function readPublicKeys(elements: DerElement[], allowsImplicitTag: boolean): Uint8Array[] {
  const explicit = shiftElement(elements, EXPLICIT_1);
  const implicit = allowsImplicitTag && !explicit && shiftElement(elements, IMPLICIT_1);
  if (elements.length) rejectMalformed();
  const bitString = explicit ? unwrapElement(BIT_STRING, explicit) : implicit;
  return bitString ? [readBitString(bitString)] : [];
}

function parseSec1(elements: DerElement[]): ParsedKey {
  if (shiftElement(elements, INTEGER)?.join() !== '1') rejectMalformed();
  const secret = shiftElement(elements, OCTET_STRING) ?? rejectMalformed();
  const parameters = shiftElement(elements, EXPLICIT_0);
  const publicKeys = readPublicKeys(elements, false);
  return { curve: parameters && getCurveName(EC_OID + bytesToHex(parameters)), secret, publicKeys };
}

function parsePkcs8(elements: DerElement[]): ParsedKey {
  const [version, algorithm, key] = elements.splice(0, 3).map(([, content]) => content) as Contents;
  shiftElement(elements, EXPLICIT_0); // attributes
  // RFC 5958 tags the public key implicitly, but some encoders tag it explicitly.
  const publicKeys = readPublicKeys(elements, true);
  if (version.length !== 1 || (version[0] as number) > 1) rejectMalformed();
  const curve = getCurveName(bytesToHex(algorithm));
  if (/^[XE]/.test(curve)) return { curve, secret: unwrapElement(OCTET_STRING, key), publicKeys };
  if (!isNist(curve)) return { curve, publicKeys };
  const inner = parseSec1(parseElements(unwrapElement(SEQUENCE, key)));
  if ((inner.curve ?? curve) !== curve) rejectMalformed();
  return { curve, secret: inner.secret, publicKeys: [...publicKeys, ...inner.publicKeys] };
}

/** Text may start with 0x30 too, but has no byte below a tab. `bytes` may be secret text. */
export function isDer(bytes: Uint8Array): boolean {
  const hasControlByte = bytes.subarray(1, 16).reduce((any, byte) => any | +(byte < 9), 0);
  return (+(bytes[0] === SEQUENCE) & hasControlByte) > 0;
}

export function parseDer(bytes: Uint8Array): ParsedKey {
  const elements = parseElements(unwrapElement(SEQUENCE, bytes));
  const startsWith = (...tags: number[]) => tags.every((tag, i) => elements[i]?.[0] === tag);
  const consistsOf = (...tags: number[]) => elements.length === tags.length && startsWith(...tags);
  if (consistsOf(SEQUENCE, BIT_STRING)) {
    const [algorithm, key] = elements.map(([, content]) => content) as Contents;
    return { curve: getCurveName(bytesToHex(algorithm)), publicKeys: [readBitString(key)] };
  }
  if (consistsOf(SEQUENCE, OCTET_STRING)) rejectKey(ENCRYPTED);
  if (consistsOf(SEQUENCE, SEQUENCE, BIT_STRING)) rejectKey(CERTIFICATE);
  if (startsWith(INTEGER, INTEGER)) return { curve: 'RSA', publicKeys: [] };
  return startsWith(INTEGER, SEQUENCE, OCTET_STRING) ? parsePkcs8(elements) : parseSec1(elements);
}

/** Returns the chunks of an element of under 256 bytes. `content` is not copied. */
function encodeElement(tag: number, ...content: Uint8Array[]): Uint8Array[] {
  const length = content.reduce((sum, chunk) => sum + chunk.length, 0);
  return [Uint8Array.from(length < 0x80 ? [tag, length] : [tag, 0x81, length]), ...content];
}

const encodeSequence = (...elements: Uint8Array[][]): Uint8Array[] =>
  encodeElement(SEQUENCE, ...elements.flat());

/** Returns SPKI, or PKCS #8 if there is a `secret`, in the form that OpenSSL writes. */
export function encodeDer(curve: string, publicKey: Uint8Array, secret?: Uint8Array): Bytes {
  const algorithm = encodeElement(SEQUENCE, hexToBytes(ALGORITHMS[curve] as string));
  const bitString = encodeElement(BIT_STRING, new Uint8Array(1), publicKey);
  if (!secret) return concatBytes(...encodeSequence(algorithm, bitString));
  const encodeVersion = (version: number) => encodeElement(INTEGER, Uint8Array.of(version));
  let key = encodeElement(OCTET_STRING, secret);
  if (isNist(curve))
    key = encodeSequence(encodeVersion(1), key, encodeElement(EXPLICIT_1, ...bitString));
  return concatBytes(
    ...encodeSequence(encodeVersion(0), algorithm, encodeElement(OCTET_STRING, ...key)),
  );
}
