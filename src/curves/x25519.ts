/** X25519, which also prepares keys and carries protocols. */

import { createAgeKeyFormat } from '../encoding/age-keys.ts';
import { createStandardFormats } from '../encoding/standard-formats.ts';
import native from '../generated/x25519.ts';
import { type PreparedKey, prepareKey } from '../keys/prepared-key.ts';
import type { PeerKey, PublicKey } from '../keys/public-key-types.ts';
import type { Standard } from '../keys/standard-formats.ts';
import { freezeApi } from '../runtime/api.ts';
import { PROTOCOL_AGREEMENT } from '../schemes/protocol-agreement.ts';
import {
  createMontgomeryAgreement,
  createMontgomeryApi,
  type MontgomeryCurve,
} from './montgomery.ts';
import { canonicalizeKey, isLowOrderKey } from './x25519-keys.ts';

export interface X25519 extends Standard<MontgomeryCurve<'x25519', PeerKey<'x25519'>>, 'x25519'> {
  /**
   * A peer's key with 8 KiB of tables, with which an exchange costs what key generation does. Any 32
   * bytes give the results that they give unprepared.
   *
   * @param publicKey - The public key.
   * @returns The prepared key.
   * @throws `ERR_INVALID_ARGUMENT` for an argument of the wrong type or length.
   * @example
   * ```ts
   * import { x25519 } from 'curve9767/montgomery';
   * const server = x25519.prepare(x25519.keygen().publicKey);
   * console.log(x25519.getSharedSecret(x25519.keygen().secretKey, server).length); // 32
   * ```
   */
  prepare(publicKey: PublicKey<'x25519'>): PreparedKey;
}

const agreement = createMontgomeryAgreement(
  native,
  createStandardFormats('X25519', native.bytes),
  createAgeKeyFormat('', native.bytes),
);

/** A point of the twist has no tables, and uses the ladder. */
const createTable = (publicKey: Uint8Array): Uint8Array | undefined =>
  native.precompute.tryCall({ publicKey }) ?? undefined;
const prepare = (key: Uint8Array): PreparedKey => prepareKey(agreement.keys, key, createTable);
const api = { ...createMontgomeryApi<'x25519', PeerKey>(agreement), prepare } as X25519;

/** X25519 of RFC 7748, over 2^255 - 19. A standard. */
export const x25519: X25519 = freezeApi(
  PROTOCOL_AGREEMENT.attach(api, {
    ...agreement,
    kemId: 0x20,
    noiseName: '25519',
    isUsablePeer: (publicKey) => !isLowOrderKey(publicKey),
    canonicalizeKey,
  }),
);
