/** Import and export of a standard curve's keys as DER, PEM, JWK and SSH keys. */
import { areEqual, type Bytes, copyBytes, isBytes } from '../runtime/bytes.ts';
import { isObject, isRevoked } from '../runtime/errors.ts';
import { type SecretScope, withScope } from '../secret/scope.ts';
import { hasPrefix } from './ascii.ts';
import { encodeDer, isDer, isNist, parseDer } from './der.ts';
import { encodeJwk, type Jwk, padInteger, parseJwk, readJwk } from './jwk.ts';
import { containsKeyText } from './key-detection.ts';
import {
  decodeHexOrBase64,
  MAX_KEY_FILE_BYTES,
  MULTIPLE_KEYS,
  rejectKey,
  trimKeyText,
  withKeyInput,
} from './key-input.ts';
import { getImporterName, type KeyType } from './key-kind.ts';
import { isLibraryText } from './key-text.ts';
import type { ParsedKey } from './parsed-key.ts';
import { encodePem, parsePem } from './pem.ts';
import { parseSsh } from './ssh.ts';

/** The members of a key pair that an import uses. */
export interface ImportedPair {
  readonly publicKey: Uint8Array;
  readonly secretKey: { destroy(): void };
}

/** Creates a key pair from a copy of `secret`. */
export type KeyPairFactory<Pair = ImportedPair> = (secret: Uint8Array) => Pair;

export interface StandardFormats {
  /** `importText` is called for this library's own text. */
  importKey<Pair extends ImportedPair>(
    value: unknown,
    createKeyPair: KeyPairFactory<Pair>,
    importText: KeyPairFactory<Pair>,
  ): Pair;
  /** Returns an unvalidated public key, or undefined if `file` is in no standard format. */
  parsePublicKey(file: Bytes, createKeyPair: KeyPairFactory, scope: SecretScope): Bytes | undefined;
  /** Returns an unvalidated public key, or undefined if `value` is not a JWK object. */
  readPublicJwk(value: unknown, createKeyPair: KeyPairFactory): Bytes | undefined;
  /** Exports `secret` if there is one, and otherwise `publicKey`. */
  write(format: string, publicKey: Uint8Array, secret?: Uint8Array): string | Bytes | Jwk;
}

/** Imports a format that only one curve has. Returns undefined if `file` is in another. */
export type CurveFormatImporter = <Pair extends ImportedPair>(
  file: Uint8Array,
  createKeyPair: KeyPairFactory<Pair>,
  scope: SecretScope,
) => Pair | undefined;

const isJwk = (value: unknown): value is object =>
  isObject(value) &&
  !isRevoked(value) &&
  !isBytes(value) &&
  / (Object|KeyObject|CryptoKey)]/.test(Object.prototype.toString.call(value));

/** Returns undefined if `file` is in no standard format. */
function parseKeyFile(file: Bytes, rawLength: number, scope: SecretScope): ParsedKey | undefined {
  // A raw key may start with any bytes.
  if (file.length === rawLength) return undefined;
  if (isDer(file)) return parseDer(file);
  const text = trimKeyText(file);
  const pemKey = parsePem(text, scope);
  if (pemKey || isLibraryText(text)) return pemKey;
  if (hasPrefix(text, '{')) return readJwk(parseJwk(text), scope, true);
  const sshKey = parseSsh(text, scope);
  if (sshKey) return sshKey;
  if (containsKeyText(text)) {
    rejectKey('has a key only in a comment or after other text: a key must start its line');
  }
  const der = decodeHexOrBase64(text, scope);
  return der && der.length !== rawLength && isDer(der) ? parseDer(der) : undefined;
}

/** Converts an uncompressed SEC 1 point. */
const compressPoint = (point: Uint8Array): Bytes =>
  Uint8Array.of(2 + ((point.at(-1) as number) & 1), ...point.subarray(1, (point.length + 1) / 2));

/** `curve` is the `crv` of a JWK, and `size` is the byte length of a secret key. */
export function createStandardFormats(
  curve: string,
  size: number,
  importCurveFormat?: CurveFormatImporter,
): StandardFormats {
  const compressKey = isNist(curve) ? compressPoint : copyBytes;

  function checkCurveAndType(key: ParsedKey, type: KeyType): void {
    const actualCurve = key.curve ?? (isNist(curve) ? curve : 'a NIST curve');
    if (actualCurve !== curve) {
      rejectKey(`is a key for ${actualCurve || 'another algorithm'}, not ${curve}`);
    }
    const actualType = key.secret ? 'secret' : 'public';
    if (actualType === type || key.hasPublicBlock) return;
    const importer = getImporterName(curve.toLowerCase().replace('-', ''), actualType);
    rejectKey(`is a ${actualType} key, but a ${type} key is expected: use ${importer}`);
  }

  function toKeyPair<Pair extends ImportedPair>(
    key: ParsedKey,
    create: KeyPairFactory<Pair>,
    scope: SecretScope,
  ): Pair {
    checkCurveAndType(key, 'secret');
    const stored = key.secret as Uint8Array;
    const secret =
      ((isNist(curve) || stored.length === size) && padInteger(stored, size, scope)) ||
      rejectKey(`has a secret of ${stored.length} bytes, where ${curve} has ${size}`);
    if (isNist(curve) && key.publicKeys.some(([form = 0]) => form > 4)) {
      rejectKey('has a point in hybrid form: `openssl ec -conv_form uncompressed` converts it');
    }
    const pair = create(secret);
    const forms = [pair.publicKey, compressKey(pair.publicKey)];
    if (key.publicKeys.every((stated) => forms.some((form) => areEqual(form, stated)))) return pair;
    pair.secretKey.destroy();
    return rejectKey(
      key.hasPublicBlock ? MULTIPLE_KEYS : 'has a public key that does not match its secret',
    );
  }

  function toPublicKey(key: ParsedKey, create: KeyPairFactory, scope: SecretScope): Bytes {
    checkCurveAndType(key, 'public');
    if (key.hasPublicBlock) toKeyPair(key, create, scope).secretKey.destroy();
    return copyBytes(key.publicKeys[0] as Uint8Array);
  }

  return {
    importKey(value, create, importText) {
      if (isJwk(value))
        return withScope((scope) => toKeyPair(readJwk(value, scope), create, scope));
      function importFile(file: Bytes, scope: SecretScope) {
        const pair = importCurveFormat?.(file, create, scope);
        if (pair) return pair;
        const key = parseKeyFile(file, size, scope);
        if (key) return toKeyPair(key, create, scope);
        const text = file.length !== size && trimKeyText(file);
        if (text && (isLibraryText(text) || !text.length)) return importText(text);
        return rejectKey(
          'is not an exported key, PEM, DER or a JWK, or its start was changed. Pass a raw secret to keygen',
        );
      }
      return withKeyInput(value, MAX_KEY_FILE_BYTES, importFile, true);
    },

    parsePublicKey(file, create, scope) {
      const key = parseKeyFile(file, size, scope);
      return key && toPublicKey(key, create, scope);
    },

    readPublicJwk: (value, create) =>
      isJwk(value)
        ? withScope((scope) => toPublicKey(readJwk(value, scope), create, scope))
        : undefined,

    write(format, publicKey, secret) {
      if (format === 'compressed') return compressKey(publicKey);
      if (format === 'jwk') return encodeJwk(curve, publicKey, secret);
      if (format !== 'pem') return encodeDer(curve, publicKey, secret);
      const type = secret ? 'secret' : 'public';
      return withScope((scope) =>
        encodePem(scope.adopt(encodeDer(curve, publicKey, secret)), type),
      );
    },
  };
}
