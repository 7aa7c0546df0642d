/** Short forms for calling curve9767.h, given `call(name, ...arguments)`. */
import { createHash } from 'node:crypto';
import { expect } from 'vitest';
import { Aligned } from '../../../native/firmware/emulated/arguments.ts';

export const [OK, INVALID_ARGUMENT, INVALID_POINT, INVALID_SCALAR, INVALID_KEY] = [0, 1, 2, 3, 4];
export const [INVALID_SIGNATURE, NOT_EQUAL, DECRYPTION_FAILED, INVALID_STATE] = [5, 6, 7, 8];
export const [UNTRUSTED_PEER, SELF_TEST_FAILED] = [9, 10];
/** What a failed generator and erased flash give. */
export const BLANKS = [Buffer.alloc(32), Buffer.alloc(32, 0xff)];
export const HASHES = [
  '',
  ...['sha256', 'sha384', 'sha512', 'sha224', 'sha512-224', 'sha512-256'],
  ...['sha3-224', 'sha3-256', 'sha3-384', 'sha3-512'],
];
export const SHA3_256 = HASHES.indexOf('sha3-256');
export const NEUTRAL = `${'ff'.repeat(31)}7f`;

export const hex = (value) => Buffer.from(value).toString('hex');
export const bytes = (digits) => Buffer.from(digits, 'hex');
export const sized = (value) => [value, value.length];
export const shake = (input, outputLength = 32) =>
  createHash('shake256', { outputLength }).update(input).digest();

export const KEY = 112;
export const KINDS = { ecdh: 1, signing: 2 };
export const publicKeyOf = (key) => key.subarray(64, 96);

/** A key struct from its first 96 bytes, as docs/formats.md defines it. */
export function sealed(key, kind, version = 1) {
  const struct = Buffer.alloc(KEY);
  struct.set(key.subarray(0, 96));
  let [a, b] = [0, 0];
  for (let i = 0; i < 24; i++) {
    a += struct.readUInt32LE(4 * i);
    b += (24 - i) * struct.readUInt32LE(4 * i);
  }
  struct.writeUInt16LE(version, 96);
  struct.writeUIntLE(2 ** 48 - 1 - a, 98, 6);
  struct.writeUInt16LE(KINDS[kind], 104);
  struct.writeUIntLE(2 ** 48 - 1 - b, 106, 6);
  return struct;
}

export function shortForms(call) {
  const status = (name, ...args) => call(`curve9767_${name}`, ...args);
  /** Calls a function whose first argument is `size` bytes of output, which start dirty. */
  const attempt = async (size, name, ...args) => {
    const output = Buffer.alloc(size, 0xa5);
    return { status: await status(name, output, ...args), output };
  };
  const output = async (...args) => (await attempt(...args)).output;
  const get = async (...args) => {
    const outcome = await attempt(...args);
    expect(outcome.status, args[1]).toBe(OK);
    return outcome.output;
  };
  return {
    status,
    attempt,
    /** For functions that return nothing. */
    output,
    get,
    expectRejection: async (why, size, ...args) =>
      expect(await attempt(size, ...args), args[0]).toEqual({
        status: why,
        output: Buffer.alloc(size),
      }),
    point: (digits) =>
      digits === NEUTRAL ? Buffer.alloc(64) : get(64, 'point_decode', bytes(digits)),
    encoded: async (point) => hex(await get(32, 'point_encode', await point)),
  };
}

/** A curve9767_seal_options. */
export const sealOptions = ({ info, aad, psk, pskId }) =>
  [info, aad, psk, pskId].flatMap((value) => (value ? [value.slice(), value.length] : [null, 0]));

export async function preparedKey(call, peer) {
  const prepared = new Aligned(await call('curve9767_prepared_key_size')).fill(0xa5);
  expect(await call('curve9767_ecdh_prepare', prepared, peer)).toBe(OK);
  return prepared;
}

/** The checksum of prepared and hybrid keys, as docs/formats.md defines it. */
export function computeChecksum(words) {
  let [sum, weightedSum] = [0n, 0n];
  for (const word of words) {
    sum += BigInt(word);
    weightedSum += sum;
  }
  return new Uint8Array(BigUint64Array.of(~sum, ~weightedSum).buffer);
}

export const NOISE = 496;
export const [PAYLOADS, DATAGRAMS] = [1, 2];
export const cString = (value) => Buffer.from(`${value}\0`);
/** A size_t to pass by address. */
export const createCapacity = (size) => new Aligned(BigUint64Array.of(BigInt(size)).buffer);

/** A curve9767_noise_options, which trusts the key `trusted` if it has one. */
export const noiseOptions = ({ key, peer, prepared, psk, prologue, trusted, flags = 0 }) => [
  ...[key, peer, prepared, psk, prologue].map((value) => value ?? null),
  prologue?.length ?? 0,
  ...(trusted ? ['curve9767_noise_trusts_only', trusted] : [null, null]),
  flags,
];

/**
 * One side of a session. Memory is laid out anew for each call, so the session and all that it points
 * to are parts of one block, which always comes first.
 */
export function noiseSide(call, { key, prepared, trusted, ...rest }) {
  const block = new Aligned(NOISE + KEY + 32 + (prepared?.length ?? 0));
  const part = (value, at) => {
    if (value) block.set(value, at);
    return value && { within: block, at };
  };
  const pointers = {
    key: part(key, NOISE),
    trusted: part(trusted, NOISE + KEY),
    prepared: part(prepared, NOISE + KEY + 32),
  };
  const status = (name, ...args) => call(`curve9767_noise_${name}`, block, ...args);
  /** Gives the output, or else the status, once it has seen that the output is zeros. */
  async function step(name, size, ...args) {
    const [output, length] = [Buffer.alloc(size, 0xa5), createCapacity(size)];
    const result = await status(name, output, length, ...args);
    if (result === OK) return output.subarray(0, Buffer.from(length).readUInt32LE());
    expect([output.some(Boolean), length.some(Boolean)]).toEqual([false, false]);
    return result;
  }
  return {
    block,
    status,
    step,
    start: (role, pattern) =>
      status(role, cString(pattern), noiseOptions({ ...rest, ...pointers })),
    write: (random, payload = Buffer.alloc(0)) =>
      step('write', 96 + payload.length, ...sized(payload), random),
    read: (message) => step('read', 100, ...sized(message)),
    encrypt: (plaintext) => step('encrypt', plaintext.length + 24, ...sized(plaintext)),
    decrypt: (message) => step('decrypt', 100, ...sized(message)),
    async get(name) {
      const output = Buffer.alloc(32, 0xa5);
      return (await status(name, output)) || hex(output);
    },
  };
}
