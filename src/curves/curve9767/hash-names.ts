/** The hash functions whose digests can be signed. */
import { describeType, rejectArgument } from '../../runtime/errors.ts';

/** In the order of their OIDs, which end in 1 to 10. */
const NAMES = [
  'sha256',
  'sha384',
  'sha512',
  'sha224',
  'sha512-224',
  'sha512-256',
  'sha3-224',
  'sha3-256',
  'sha3-384',
  'sha3-512',
] as const;

/** Also accepted in any letter case, and as WebCrypto and Node spell them: `SHA-256`, `SHA-512/256`. */
export type HashName = (typeof NAMES)[number] | (string & {});

export interface Hash {
  /** The last number of its OID. */
  readonly id: number;
  readonly length: number;
}

const normalizeName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^sha(2?-)/, 'sha')
    .replace(/[/_]/, '-');

export function readHash(value: unknown): Hash {
  const name = typeof value === 'string' && value.length < 16 ? normalizeName(value) : '';
  const id = (NAMES as readonly string[]).indexOf(name) + 1;
  if (id) return { id, length: Number(name.slice(-3)) / 8 };
  const actual = typeof value === 'string' ? 'another string' : describeType(value);
  return rejectArgument('options.hash', `one of ${NAMES.join(', ')}`, actual);
}

export const SHA3_256: number = NAMES.indexOf('sha3-256') + 1;
