/** What the page and the race's Worker say to each other. */
export type Operation = 'exchange' | 'seal' | 'hybridSeal' | 'sign' | 'verify';

export const AT_ONCE = 64;
export const ROUNDS = 11;

export const LANES = {
  batch: `Curve9767, ${AT_ONCE} at once`,
  single: 'Curve9767, one by one',
  standard: 'Our X25519 and Ed25519',
  webcrypto: `WebCrypto, ${AT_ONCE} at once`,
  sodium: 'libsodium.js',
  noble: 'noble',
} as const;

export type Lane = keyof typeof LANES;

export interface Standings {
  readonly round: number;
  /** Operations per second: the median so far. A lane that lacks the operation here is left out. */
  readonly rates: Partial<Record<Lane, number>>;
}
