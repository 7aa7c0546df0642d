/**
 * Noise (revision 34) with ChaChaPoly and SHA256, as steps that know no curve. A handshake's state
 * holds a request to its driver. The driver fulfils it and calls `advance`, which runs to the next
 * request. A driver that cannot fulfil one discards that copy of the state.
 */
import { ANY_LENGTH, asPublic, LONG_OUTPUT, type Value } from '../../../gen/manifest.ts';
import { protocolModule } from '../../symmetric/family.ts';
import { getKnownAnswers } from './known-answers.ts';

const constants = {
  MAX_MESSAGE_BYTES: 65535,
  TAG_BYTES: 16,
  /** The length of a public key, a Diffie-Hellman result and a PSK. */
  DH_BYTES: 32,
  /** A key, and the little-endian message count. For datagrams, one past the highest number. */
  CIPHER_BYTES: 40,
  /** The replay window of a datagram receiver. It starts as zeros. */
  WINDOW_BYTES: 128,
  STATE_BYTES: 304,

  // A state's request, which is also the option of `advance`
  /** The handshake is done. */
  REQUEST_NONE: 0,
  /** Pass the public key of a new ephemeral pair as `value`. */
  REQUEST_EPHEMERAL: 1,
  /** Pass the peer's next message as `message`, to this and each later step of reading it. */
  REQUEST_MESSAGE: 2,
  /** Run `payload`, which must succeed, and pass the whole message as `message`. */
  REQUEST_PAYLOAD: 3,
  /** Pass a Diffie-Hellman result as `value`: of the ephemeral keys, unless these bits are added. */
  REQUEST_EXCHANGE: 4,
  OWN_STATIC: 1,
  PEER_STATIC: 2,
  /** Validate the peer's ephemeral key, or with PEER_STATIC its static key. */
  REQUEST_KEY_CHECK: 8,
  /** Ask the application whether it trusts the peer's static key. */
  REQUEST_TRUST: 16,

  // The flags of a state that a driver reads. state.h has the others.
  INITIATOR: 1,
  WRITING: 2,
  /** An exchange with this side's ephemeral key is still to come. */
  KEEPS_EPHEMERAL: 64,

  // The options that a state's pattern requires of this side
  REQUIRES_KEY: 1,
  REQUIRES_PEER: 2,
  REQUIRES_TRUST: 4,
  REQUIRES_PSK: 8,

  // What may precede a ciphertext: its big-endian length, or its little-endian datagram number
  LENGTH_PREFIX_BYTES: 2,
  NUMBER_PREFIX_BYTES: 8,
} as const;

const { CIPHER_BYTES, DH_BYTES } = constants;
const bytes = ANY_LENGTH;
const state: Value = {
  kind: 'state',
  bytes: constants.STATE_BYTES,
  public: 16,
  fields: {
    sendingCipher: [0, CIPHER_BYTES],
    receivingCipher: [40, CIPHER_BYTES],
    hash: [80, 32],
    peerStatic: [112, DH_BYTES],
    peerEphemeral: [144, DH_BYTES],
    psk: [176, 32],
    request: [288, 1],
    flags: [289, 1],
    requirements: [290, 1],
    overhead: [291, 1],
  },
};
const cipher: Value = { kind: 'cipher', bytes: CIPHER_BYTES, public: 8, isUpdated: true };
const window: Value = {
  kind: 'window',
  bytes: constants.WINDOW_BYTES,
  public: constants.WINDOW_BYTES,
  isUpdated: true,
};
const number = asPublic({ kind: 'number', bytes: constants.NUMBER_PREFIX_BYTES });
const name = asPublic({ kind: 'name', bytes: 35 });

// biome-ignore format: one line for each operation
export default [protocolModule({
  name: 'noise',
  constants,
  getKnownAnswers,
  operations: {
    // It reads only the inputs that the pattern requires, and rejects an unknown name.
    start: { inputs: { publicKey: DH_BYTES, peer: DH_BYTES, psk: 32 }, data: { name, prologue: bytes }, option: { role: [0, constants.INITIATOR] }, output: state, firmwareStack: 944 },
    advance: { inputs: { state, value: DH_BYTES }, data: { message: bytes }, option: { request: [1, 2, 3, 4, 5, 6, 8, 16] }, output: state, firmwareStack: 1040 },
    // Returns the message of a payload, or the payload of a message.
    payload: { inputs: { state }, data: { text: bytes }, option: { direction: [0, constants.WRITING] }, output: LONG_OUTPUT, firmwareStack: 816 },
    // Returns the peer's static key, if the peer has proved that it holds the secret key.
    getProvedPeer: { inputs: { state }, output: DH_BYTES },
    // Each of these three updates the cipher's count, and the window, only if it succeeds.
    encrypt: { inputs: { cipher }, data: { plaintext: bytes }, option: { prefixLength: [0, constants.LENGTH_PREFIX_BYTES, constants.NUMBER_PREFIX_BYTES] }, output: LONG_OUTPUT, firmwareStack: 768 },
    decrypt: { inputs: { cipher }, data: { message: bytes }, output: LONG_OUTPUT, firmwareStack: 768 },
    // `number` is the prefix of `message`. It is a parameter of its own because it is public.
    decryptDatagram: { inputs: { cipher, window, number }, data: { message: bytes }, output: LONG_OUTPUT, firmwareStack: 800 },
  },
})];
