/** What the kinds of keys on Curve9767 have in common. */

import * as native from '../../generated/curve9767.ts';
import type { KeyScheme } from '../../keys/key-scheme.ts';
import type { Bytes } from '../../runtime/bytes.ts';

const KEY_BYTES = 32;

export const createKeyScheme = <Kind extends string>(kind: Kind): KeyScheme<Kind> => ({
  kind,
  shake: native.shake,
  keygen: native.keygen,
  seedLength: KEY_BYTES,
  seedName: 'seed',
  seedRange: 'random',
  isSeedLengthVariable: true,
  publicKeyLength: KEY_BYTES,
  isPublicKey: (publicKey) => !!native.checkPublicKey.tryCall({ publicKey }),
  publicKeyDefects: 'is all zeros or not a point of the curve',
});

/** For keys that are a bare scalar instead of a seed. */
export const createScalarKeyScheme = <Kind extends string>(kind: Kind): KeyScheme<Kind> => ({
  ...createKeyScheme(kind),
  keygen: native.commit,
  isSeedKey: true,
  seedName: 'secret',
  seedRange: 'a scalar from 1 to the order less 1 (deriveKeyPair takes any 32 random bytes)',
  isSeedLengthVariable: false,
  maskSeed(seed) {
    seed[KEY_BYTES - 1] = (seed[KEY_BYTES - 1] as number) & 0x0f;
  },
});

/** Returns null for an invalid key. */
export const createTable = (publicKey: Uint8Array): Bytes | null =>
  native.checkPublicKey.tryCall({ publicKey }) &&
  native.precompute.call({ point: native.decodePoint.call({ encoding: publicKey }) });
