/** The `output` option of contexts, transports and `aead`. */
import { runInNewContext } from 'node:vm';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectCode, seeded } from '../../support/apis.ts';
import { copies, withRandom } from '../../support/protocols.ts';

const FILLER = 0xa5;
const DATA = seeded('data', 140_000);
const SECRETS = [seeded('first'), seeded('second')];

/** Each returns a new sender and recipient, with the same keys at every call. */
function createContexts({ hpke, ecdh }) {
  const { secretKey, publicKey } = ecdh.keygen(SECRETS[1]);
  const sender = withRandom(SECRETS, () => hpke(ecdh).createSender(publicKey));
  const recipient = hpke(ecdh).createRecipient(sender.enc, secretKey);
  return { encrypt: sender.seal.bind(sender), decrypt: recipient.open.bind(recipient) };
}

const createTransports =
  (method) =>
  ({ noise, ecdh }) => {
    const [client, server] = [noise(ecdh).initiator('NN'), noise(ecdh).responder('NN')];
    withRandom(SECRETS, () => {
      server.read(client.write());
      client.read(server.write());
    });
    const [sender, recipient] = [client[method](), server[method]()];
    return { encrypt: sender.encrypt.bind(sender), decrypt: recipient.decrypt.bind(recipient) };
  };

/** The generator repeats one nonce until the test ends, so that equal calls have equal results. */
function createSharedKeyChannel({ aead }) {
  const generator = vi
    .spyOn(crypto, 'getRandomValues')
    .mockImplementation((bytes) => bytes.fill(7));
  onTestFinished(() => generator.mockRestore());
  const key = aead.importKey(SECRETS[0]);
  return {
    encrypt: (plaintext, options) => aead.encrypt(plaintext, key, options),
    decrypt: (ciphertext, options) => aead.decrypt(ciphertext, key, options),
  };
}

/** Around the limits of inline data and output, and of WebAssembly's 32 and 64 KiB windows. */
const SHORT_LENGTHS = [
  0, 1, 64, 984, 985, 1000, 1001, 1008, 1009, 1024, 1025, 1112, 1113, 1128, 1129, 1136, 1137, 1153,
];
const LONG_LENGTHS = [2500, 32768, 32769, 65519];
const CHANNELS = [
  ['a context', createContexts, 16, [...LONG_LENGTHS, 65537, 100_001]],
  ['a transport', createTransports('transport'), 16, LONG_LENGTHS],
  ['datagrams', createTransports('datagrams'), 24, LONG_LENGTHS],
  ['aead', createSharedKeyChannel, 40, [...LONG_LENGTHS, 65537]],
];

function expectSameBytes(actual, expected, label) {
  if (Buffer.compare(actual, expected)) expect.fail(`${label}: the bytes differ`);
}

/** Returns offsets of an output from its input: near 0, near each end, and across the windows. */
function getOffsets(length) {
  const distances = [1, 7, 8, 9, 16, 23, 24, 25, 33, 64, 513, 1025, 32768, 32769, 65536];
  distances.push(length >> 1, ...[-1, 0, 1, 15, 16, 23, 24, 39, 40].map((extra) => length + extra));
  const overlapping = distances.filter((distance) => distance > 0 && distance <= length + 40);
  return [0, ...new Set(overlapping.flatMap((distance) => [distance, -distance]))];
}

/** Calls `run` with a copy of `input` and an output at `offset` from it, and checks all the memory. */
function expectOverlapResult(run, input, offset, expected, Memory = ArrayBuffer) {
  const inputStart = 3 + Math.max(0, -offset);
  const outputStart = inputStart + offset;
  const size = Math.max(inputStart + input.length, outputStart + expected.length) + 40;
  const memory = new Uint8Array(new Memory(size)).fill(FILLER);
  memory.set(input, inputStart);
  const expectedMemory = memory.slice();
  expectedMemory.set(expected, outputStart);
  // A clone of a shared buffer is another object over the same memory.
  const buffer = Memory === ArrayBuffer ? memory.buffer : structuredClone(memory.buffer);
  const output = new Uint8Array(buffer, outputStart);
  const result = run(memory.subarray(inputStart, inputStart + input.length), output);
  const label = `${input.length} bytes at offset ${offset}`;
  expectSameBytes(result, expected, label);
  expectSameBytes(memory, expectedMemory, label);
}

describe.each(copies)('options.output on %s', (_, api) => {
  describe.each(CHANNELS)('of %s', (_, createChannel, overhead, longLengths) => {
    test('is returned if its length is exact, and otherwise a view of its start is', () => {
      const [channel, reference] = [createChannel(api), createChannel(api)];
      for (const length of [...SHORT_LENGTHS, 5000]) {
        for (const spareLength of [0, 1, 3000]) {
          const plaintext = DATA.subarray(0, length);
          const message = reference.encrypt(plaintext);
          for (const [run, input, expected] of [
            [channel.encrypt, plaintext, message],
            [channel.decrypt, message, plaintext],
          ]) {
            const output = Buffer.alloc(5 + expected.length + spareLength, FILLER).subarray(5);
            const result = run(input, { output });
            expect(result === output).toBe(!spareLength);
            expect(result.buffer === output.buffer && result.byteOffset).toBe(output.byteOffset);
            expectSameBytes(result, expected, length);
            expectSameBytes(output.subarray(result.length), Buffer.alloc(spareLength, FILLER));
          }
        }
      }
    });

    test('may overlap the input at any offset', () => {
      const [channel, reference] = [createChannel(api), createChannel(api)];
      const encrypt = (input, output) => channel.encrypt(input, { output });
      const decrypt = (input, output) => channel.decrypt(input, { output });
      for (const length of [...SHORT_LENGTHS, ...longLengths]) {
        const plaintext = DATA.subarray(0, length);
        for (const offset of getOffsets(length)) {
          const message = reference.encrypt(plaintext);
          expectOverlapResult(encrypt, plaintext, offset, message);
          expectOverlapResult(decrypt, message, offset, plaintext);
        }
      }
    });

    test('may be in shared memory for encryption, even that of the input', () => {
      const [channel, reference] = [createChannel(api), createChannel(api)];
      const encrypt = (input, output) => channel.encrypt(input, { output });
      for (const length of [64, 2500]) {
        const plaintext = DATA.subarray(0, length);
        for (const offset of getOffsets(length)) {
          const message = reference.encrypt(plaintext);
          expectOverlapResult(encrypt, plaintext, offset, message, SharedArrayBuffer);
        }
      }
    });

    test.each([64, 2500])('is rejected without a change of state, at %i bytes', (length) => {
      const [channel, reference] = [createChannel(api), createChannel(api)];
      const plaintext = DATA.subarray(0, length);
      const message = reference.encrypt(plaintext);
      const detached = new Uint8Array(5000);
      detached.buffer.transfer();
      const outOfBounds = new Uint8Array(new ArrayBuffer(5000, { maxByteLength: 5000 }), 0, 5000);
      outOfBounds.buffer.resize(4999);
      const shared = new Uint8Array(new SharedArrayBuffer(5000));
      const disguised = new Uint8Array(new SharedArrayBuffer(5000));
      Object.setPrototypeOf(disguised.buffer, ArrayBuffer.prototype);
      const foreign = runInNewContext('new Uint8Array(new SharedArrayBuffer(5000))');

      for (const [run, input, expected, sharedOutputs] of [
        [channel.encrypt, plaintext, message, []],
        [channel.decrypt, message, plaintext, [shared, disguised, foreign]],
      ]) {
        const short = new Uint8Array(expected.length - 1).fill(FILLER);
        Object.defineProperty(short, 'length', { value: 5000 });
        for (const [output, reason] of [
          [short, `at least ${expected.length} bytes, but is ${expected.length - 1} bytes`],
          [detached, 'a Uint8Array, but is detached'],
          [outOfBounds, 'a Uint8Array, but is detached'],
          [null, 'a Uint8Array'],
          [5000, 'a Uint8Array'],
          [new ArrayBuffer(5000), 'a Uint8Array'],
          [new Uint16Array(5000), 'a Uint8Array'],
          ...sharedOutputs.map((output) => [output, 'in an ArrayBuffer for decryption']),
        ]) {
          const part = `options.output must be ${reason}`;
          expectCode(() => run(input, { output }), 'ERR_INVALID_ARGUMENT', part);
        }
        expectCode(() => run(input, { out: short }), 'ERR_INVALID_ARGUMENT', 'key of options');
        expect(short.every((byte) => byte === FILLER) && !shared.some(Boolean)).toBe(true);
        expectSameBytes(run(input), expected, length);
      }
    });

    test.each([64, 2500])('may be resizable or a subclass, at %i bytes', (length) => {
      class Intercepting extends Uint8Array {}
      for (const name of ['length', 'buffer', 'byteOffset', 'set', 'fill', 'subarray']) {
        Object.defineProperty(Intercepting.prototype, name, { get: () => expect.fail(name) });
      }
      const channel = createChannel(api);
      const plaintext = DATA.subarray(0, length);
      for (const createOutput of [
        (size) => new Uint8Array(new ArrayBuffer(size, { maxByteLength: 2 * size })),
        (size) => new Intercepting(size),
        (size) => runInNewContext(`new Uint8Array(${size})`),
      ]) {
        const [message, output] = [createOutput(length + overhead), createOutput(length)];
        expect(channel.encrypt(plaintext, { output: message }) === message).toBe(true);
        const forged = new Uint8Array(length + overhead);
        expectCode(() => channel.decrypt(forged, { output }), 'ERR_DECRYPTION_FAILED');
        expect(channel.decrypt(message, { output }) === output).toBe(true);
        expectSameBytes(new Uint8Array(output), plaintext, length);
      }
    });

    test('is read before the input is checked, as its getter may detach the input', () => {
      const [channel, reference] = [createChannel(api), createChannel(api)];
      const plaintext = DATA.slice(0, 2500);
      const options = {
        get output() {
          return new Uint8Array(plaintext.buffer.transfer(5000));
        },
      };
      expectCode(() => channel.encrypt(plaintext, options), 'ERR_INVALID_ARGUMENT', 'detached');
      expect(channel.encrypt(SECRETS[0])).toEqual(reference.encrypt(SECRETS[0]));
    });

    test("has zeros in the plaintext's range after a failed decryption", () => {
      const channel = createChannel(api);
      for (const length of [...SHORT_LENGTHS, ...longLengths]) {
        const plaintext = DATA.subarray(0, length);
        const message = channel.encrypt(plaintext);
        const forged = message.with(-1, message.at(-1) ^ 1);
        const failDecryption = (input, output) => {
          expectCode(() => channel.decrypt(input, { output }), 'ERR_DECRYPTION_FAILED');
          return output.subarray(0, length);
        };
        for (const offset of [0, 9, -9, message.length]) {
          expectOverlapResult(failDecryption, forged, offset, new Uint8Array(length));
        }
        expectSameBytes(channel.decrypt(message), plaintext, length);
        // Only `aead` has no state with which to detect a replay.
        if (createChannel === createSharedKeyChannel) continue;
        expectOverlapResult(failDecryption, message, message.length, new Uint8Array(length));
      }
    });
  });

  test.each([
    ['a context', createContexts],
    ['aead', createSharedKeyChannel],
  ])('of %s may overlap options.aad at any offset', (_, createChannel) => {
    const [channel, reference] = [createChannel(api), createChannel(api)];
    for (const aadLength of [13, 1024, 1025, 70_000]) {
      for (const length of [64, 1153, 33_000]) {
        const [aad, plaintext] = [DATA.subarray(1, 1 + aadLength), DATA.subarray(0, length)];
        for (const offset of [...getOffsets(aadLength), 1 - length]) {
          const message = reference.encrypt(plaintext, { aad });
          const encrypt = (aad, output) => channel.encrypt(plaintext, { aad, output });
          const decrypt = (aad, output) => channel.decrypt(message, { aad, output });
          expectOverlapResult(encrypt, aad, offset, message);
          expectOverlapResult(decrypt, aad, offset, plaintext);
        }
      }
    }
  });

  test('of a context may be the input and options.aad at once, or go with a text aad', () => {
    const [channel, reference] = [createContexts(api), createContexts(api)];
    const plaintext = DATA.subarray(0, 2500);
    for (const offset of [0, 40, -40]) {
      const encrypt = (input, output) => channel.encrypt(input, { aad: input, output });
      const message = reference.encrypt(plaintext, { aad: plaintext });
      expectOverlapResult(encrypt, plaintext, offset, message);
    }
    const encrypt = (input, output) => channel.encrypt(input, { aad: 'header', output });
    expectOverlapResult(encrypt, plaintext, 0, reference.encrypt(plaintext, { aad: 'header' }));
  });

  test("does not stop a transport's methods from being callbacks of map", () => {
    const { encrypt, decrypt } = createTransports('transport')(api);
    expect(Array.from(SECRETS.map(encrypt), decrypt)).toEqual(SECRETS);
    expectCode(() => encrypt(SECRETS[0], {}, 1), 'ERR_INVALID_ARGUMENT', 'at most 2 arguments');
  });
});
