/**
 * HPKE (RFC 9180) with HKDF-SHA256 and ChaCha20-Poly1305, as steps that know no curve: the caller
 * passes the KEM's shared secret, or the Diffie-Hellman result from which DHKEM derives it.
 */
import { ANY_LENGTH, LONG_OUTPUT, type Value } from '../../../gen/manifest.ts';
import { protocolModule } from '../../symmetric/family.ts';
import { getKnownAnswers } from './known-answers.ts';

const constants = {
  /** A key, a base nonce, and the little-endian count of messages so far. */
  CIPHER_BYTES: 52,
  /** A cipher, and then the exporter's secret. */
  CONTEXT_BYTES: 84,
  /** The RFC's key_schedule_context. */
  SCHEDULE_BYTES: 65,
  TAG_BYTES: 16,
  MIN_PSK_BYTES: 32,
  MAX_EXPORT_BYTES: 255 * 32,
  /** Added to the `kemId` of `setup` to derive the exporter's secret too. */
  EXPORTS: 0x10000,
  // The flags of `checkPsk`: which options were passed
  HAS_PSK: 1,
  HAS_PSK_ID: 2,
  // Its results
  PSK_VALID: 0,
  PSK_MISSING: 1,
  PSK_TOO_SHORT: 2,
  PSK_ID_MISSING: 3,
  PSK_BLANK: 4,
} as const;

const bytes = ANY_LENGTH;
const cipher: Value = { kind: 'cipher', bytes: constants.CIPHER_BYTES, public: 8, isUpdated: true };
const context: Value = {
  kind: 'context',
  bytes: constants.CONTEXT_BYTES,
  fields: { cipher: [0, constants.CIPHER_BYTES], exporterSecret: [constants.CIPHER_BYTES, 32] },
};
const schedule = { kind: 'schedule', bytes: constants.SCHEDULE_BYTES };
const kemId = [0x9767];
const lanes = 'BREAK_EVEN';

// biome-ignore format: one line for each operation
export default [protocolModule({
  name: 'hpke',
  constants,
  getKnownAnswers,
  operations: {
    checkPsk: { data: { psk: bytes, pskId: bytes }, option: { flags: [constants.HAS_PSK | constants.HAS_PSK_ID] }, output: 1, firmwareStack: 96 },
    schedule: { data: { info: bytes, pskId: bytes }, option: { kemId }, output: schedule, firmwareStack: 672 },
    setup: { inputs: { sharedSecret: 32 }, data: { schedule, psk: bytes }, option: { kemId: [0x20, 0x9767 | constants.EXPORTS] }, output: context, firmwareStack: 992, lanes },
    // Each of these two advances the cipher's count if it succeeds.
    seal: { inputs: { cipher }, data: { aad: bytes, plaintext: bytes }, output: LONG_OUTPUT, firmwareStack: 736 },
    open: { inputs: { cipher }, data: { aad: bytes, ciphertext: bytes }, output: LONG_OUTPUT, firmwareStack: 736 },
    exportSecret: { inputs: { exporterSecret: 32 }, data: { context: bytes }, option: { kemId }, output: bytes, firmwareStack: 704 },
    // For the C API: mixes a peer's key and two strings into a seed.
    hedge: { inputs: { seed: 32, peer: 32 }, data: { first: bytes, second: bytes }, output: 32, firmwareStack: 560 },
    // These two belong to DHKEM.
    extractSharedSecret: { inputs: { dh: 32, enc: 32, recipient: 32 }, option: { kemId }, output: 32, firmwareStack: 864, lanes },
    deriveSecretKey: { data: { ikm: bytes }, option: { kemId }, output: 32, firmwareStack: 752 },
  },
})];
