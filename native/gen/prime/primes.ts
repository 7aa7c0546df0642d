/** The prime fields. A field is one line: the generator finds its limbs and checks their bounds. */

export interface Prime {
  readonly p: bigint;
  /** `fold` adds the high half of a product onto the low; `montgomery` divides by a power of 2. */
  readonly reduction: 'fold' | 'montgomery';
}

const fold = (p: bigint): Prime => ({ p, reduction: 'fold' });
const montgomery = (p: bigint): Prime => ({ p, reduction: 'montgomery' });

export const primes = {
  p251: fold(2n ** 251n - 9n),
  p25519: fold(2n ** 255n - 19n),
  p444: fold(2n ** 444n - 17n),
  p448: fold(2n ** 448n - 2n ** 224n - 1n),
  p506: fold(2n ** 506n - 45n),
  p510: fold(2n ** 510n - 75n),
  p521: fold(2n ** 521n - 1n),
  p252: montgomery(2n ** 252n - 2n ** 232n - 1n),
  p192: montgomery(2n ** 192n - 2n ** 64n - 1n),
  p224: montgomery(2n ** 224n - 2n ** 96n + 1n),
  p256: montgomery(2n ** 256n - 2n ** 224n + 2n ** 192n + 2n ** 96n - 1n),
  p384: montgomery(2n ** 384n - 2n ** 128n - 2n ** 96n + 2n ** 32n - 1n),
} as const;

export type FieldName = keyof typeof primes;
