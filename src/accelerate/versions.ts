/** The versions that are wrapped. test/accelerate compares every one with its original. */
export const TESTED_VERSIONS = {
  // biome-ignore format: one line for each group of releases
  '@noble/curves': [
    '1.0.0', '1.1.0', '1.2.0', '1.3.0', '1.4.0', '1.4.1', '1.4.2', '1.5.0', '1.6.0', '1.7.0',
    '1.8.0', '1.8.1', '1.8.2',
    '1.9.0', '1.9.1', '1.9.2', '1.9.3', '1.9.4', '1.9.5', '1.9.6', '1.9.7', '1.9.8',
    '2.0.0', '2.0.1', '2.2.0', '2.3.0', '2.4.0', '2.5.0', '2.5.1', '2.5.2',
  ],
  // biome-ignore format: one line for each major version
  '@noble/ed25519': [
    '1.7.0', '1.7.1', '1.7.2', '1.7.3', '1.7.4', '1.7.5',
    '2.0.0', '2.1.0', '2.2.0', '2.2.2', '2.2.3', '2.3.0',
    '3.0.0', '3.0.1', '3.1.0', '3.2.0', '3.3.0',
  ],
  // Earlier versions have a carry bug in modL, so a few of their signatures differ from RFC 8032's.
  tweetnacl: ['1.0.3'],
} satisfies Record<string, readonly string[]>;

export type LibraryName = keyof typeof TESTED_VERSIONS;
