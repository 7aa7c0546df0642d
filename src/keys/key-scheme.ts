/** What the kinds of keys differ in. */
import type { Operation } from '../bindings/operation.ts';
import type { AgeKeyFormat } from '../encoding/age-keys.ts';
import { describeKindByLength, formatKind } from '../encoding/key-kind.ts';
import { MAX_SEED_BYTES, MIN_SEED_BYTES, type TextFormat } from '../encoding/key-text.ts';
import type { StandardFormats } from '../encoding/standard-formats.ts';
import { readChoice, readOptions } from '../runtime/arguments.ts';
import { getKeyAdvice, readBytes, readExactly } from '../runtime/byte-arguments.ts';
import { getByteLength } from '../runtime/bytes.ts';
import { fail, rejectArgument } from '../runtime/errors.ts';
import type { SecretState } from '../secret/opaque.ts';

/** What a seed expands to. */
export interface KeyMaterial extends SecretState {
  /** What the core takes as the key, in the scope's memory. */
  readonly secret: Uint8Array;
  /** In the scope's memory too, except for a hybrid key. */
  readonly publicKey: Uint8Array;
  /** A hybrid key's expanded matrix, which is public. */
  readonly mlkemTable?: Uint8Array | undefined;
}

export interface KeyScheme<Kind extends string = string> extends TextFormat<Kind> {
  /** On a curve that other software supports. */
  readonly standard?: StandardFormats | undefined;
  /** On a scheme for which age has a recipient type. */
  readonly age?: AgeKeyFormat | undefined;

  /** The length of a generated seed. */
  readonly seedLength: number;
  /** The seed's parameter name, and its valid range, for error messages. */
  readonly seedName: string;
  readonly seedRange: string;
  /** Whether the core takes the seed itself as the key, instead of the output of `keygen`. */
  readonly isSeedKey?: true;
  /** Its output ends with the public key, apart from `publicKeyPrefix`. */
  readonly keygen: Operation<{ secret: Uint8Array; flags?: number | undefined }>;
  readonly keygenFlags?: number;
  /** For keys that take further calls after `keygen`, whose output is then each key's `secret`. */
  completeKeys?<Key extends KeyMaterial>(keys: readonly Key[]): Key[];
  /** The bytes of one key pair, where they limit the size of a batch. */
  readonly expandedKeyLength?: number;
  /** Whether a seed may have any length from `MIN_SEED_BYTES` to `MAX_SEED_BYTES`. */
  readonly isSeedLengthVariable?: boolean;
  /** Clears the bits that would put most random seeds out of range. */
  maskSeed?(seed: Uint8Array): void;

  readonly publicKeyLength: number;
  /** On a curve with a compressed form: the lengths of both forms, and the conversion. */
  readonly publicKeyLengths?: readonly number[];
  decompress?(publicKey: Uint8Array): Uint8Array;
  readonly publicKeyPrefix?: Uint8Array;
  /** For the library's own bytes, of `publicKeyLength`. */
  isPublicKey(publicKey: Uint8Array): boolean;
  /** What an invalid public key is, for error messages. */
  readonly publicKeyDefects: string;
}

export const rejectPublicKey = ({ kind, publicKeyDefects }: KeyScheme, name: string): never =>
  fail(
    'ERR_INVALID_POINT',
    `${name} must be a public key for ${formatKind(kind)}, but ${publicKeyDefects}`,
  );

/** Checks the type and the length of a seed. */
export function readSeed(scheme: KeyScheme, value: unknown, name: string): Uint8Array {
  if (!scheme.isSeedLengthVariable) return readExactly(value, scheme.seedLength, name);
  const length = getByteLength(readBytes(value, name));
  if (length >= MIN_SEED_BYTES && length <= MAX_SEED_BYTES) return value as Uint8Array;
  return rejectArgument(name, `${MIN_SEED_BYTES} bytes to 16 MiB`, `${length} bytes`);
}

/** Checks the type and the length of a public key or a point, in any of its forms. */
export function readPublicKey(scheme: KeyScheme, value: unknown, name: string): Uint8Array {
  const length = getByteLength(readBytes(value, name));
  if (isPublicKeyLength(scheme, length)) return value as Uint8Array;
  const expected = scheme.publicKeyLengths?.join(' or ') ?? scheme.publicKeyLength;
  return rejectArgument(
    name,
    `${expected} bytes`,
    `${length} bytes${describeKindByLength(scheme.kind, length) || getKeyAdvice(name)}`,
  );
}

export const isPublicKeyLength = (scheme: KeyScheme, length: number): boolean =>
  scheme.publicKeyLengths?.includes(length) ?? length === scheme.publicKeyLength;

/** Returns `options.format`: `'text'`, or if the scheme has them `'age'` or one of `standardFormats`. */
export const readFormat = <T extends string>(
  { standard, age }: Partial<KeyScheme>,
  options: unknown,
  standardFormats: readonly T[],
): T | 'text' | 'age' =>
  readChoice(
    readOptions(options, ['format']).format ?? 'text',
    ['text', ...(standard ? standardFormats : []), ...(age ? ['age' as const] : [])],
    'options.format',
  );
