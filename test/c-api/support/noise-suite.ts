/** Noise through curve9767.h. Each exchange is slow in an emulator, so those get `few` patterns. */
import { ecdh } from 'curve9767';
import { noise } from 'curve9767/noise';
import { describe, expect, test } from 'vitest';
import { Aligned } from '../../../native/firmware/emulated/arguments.ts';
import { flipped, optionsFor, PATTERNS, VECTORS } from '../../support/protocols.ts';
import * as c from './c-api.ts';
import { bytes, hex, shake, sized } from './c-api.ts';

const ROLES = ['initiator', 'responder'];
const SIDES = ['init', 'resp'];
const NOTHING = Buffer.alloc(0);

export function noiseSuite(call, few) {
  const { get } = c.shortForms(call);
  const seeds = ROLES.map((role) => shake(role));
  const pairs = seeds.map((seed) => ecdh.keygen(seed));
  const [psk, random, hello] = [shake('psk'), shake('random'), shake('hello', 9)];
  const keyOf = (seed) => get(c.KEY, 'ecdh_keygen', seed, 32);

  /** Our side in C, and the other in the package. */
  async function begin(pattern, side, changes = {}) {
    const options = optionsFor(pattern, pairs, psk);
    const { secretKey, peerPublicKey: peer, trusts } = options[side];
    const key = secretKey && (await keyOf(seeds[side]));
    const trusted = trusts && pairs[1 - side].publicKey;
    const own = c.noiseSide(call, { key, peer, trusted, psk: options[side].psk, ...changes });
    const started = await own.start(ROLES[side], pattern);
    return { own, started, other: noise(ecdh)[ROLES[1 - side]](pattern, options[1 - side]) };
  }

  async function shakeHands({ own, other }, side) {
    for (let turn = side; !other.done; turn++) {
      if (turn % 2) expect(await own.read(other.write())).toEqual(NOTHING);
      else other.read(await own.write(random));
    }
  }

  describe('Noise', () => {
    /** Starts side `index` of a vector. */
    async function startVectorSide(vector, index) {
      const pattern = vector.protocol_name.split('_')[1];
      const [own, peer, other, psks, prologue] = [
        ...['static', 'remote_static'].map((name) => `${SIDES[index]}_${name}`),
        `${SIDES[1 - index]}_static`,
        ...['psks', 'prologue'].map((name) => `${SIDES[index]}_${name}`),
      ].map((field) => vector[field] && bytes(String(vector[field])));
      const trusted = other && !peer ? ecdh.keygen(other).publicKey : undefined;
      const side = c.noiseSide(call, {
        key: own && (await keyOf(own)),
        prepared: peer && (await c.preparedKey(call, peer)),
        ...{ trusted, psk: psks, prologue, flags: c.PAYLOADS },
      });
      expect(await side.start(ROLES[index], pattern)).toBe(c.OK);
      return side;
    }

    // Only a side with no static key and no PSK uses `random` as its ephemeral key's seed.
    test("gives the initiator's vectors of NK", async () => {
      const [vector] = VECTORS.noise;
      const side = await startVectorSide(vector, 0);
      for (const [i, message] of vector.messages.entries()) {
        const [payload, ciphertext] = [bytes(message.payload), bytes(message.ciphertext)];
        if (i % 2) {
          expect(await (i > 1 ? side.decrypt(ciphertext) : side.read(ciphertext))).toEqual(payload);
        } else {
          const seed = bytes(vector.init_ephemeral);
          expect(await (i ? side.encrypt(payload) : side.write(seed, payload))).toEqual(ciphertext);
        }
      }
      expect(await side.get('hash')).toBe(vector.handshake_hash);
    });

    test.each(VECTORS.noise.slice(few ? -2 : 0))(
      'reads the first message of $protocol_name, and carries its payloads',
      async (vector) => {
        const [first] = vector.messages;
        const reader = await startVectorSide(vector, 1);
        expect(hex(await reader.read(bytes(first.ciphertext)))).toBe(first.payload);

        const sides = [await startVectorSide(vector, 0), await startVectorSide(vector, 1)];
        for (const [i, { payload, ciphertext }] of vector.messages.entries()) {
          const [from, to] = [sides[i % 2], sides[1 - (i % 2)]];
          const done = await from.status('done');
          const sent = await (done
            ? from.encrypt(bytes(payload))
            : from.write(random, bytes(payload)));
          expect(sent).toHaveLength(ciphertext.length / 2);
          expect(hex(await (done ? to.decrypt(sent) : to.read(sent)))).toBe(payload);
        }
        expect(await sides[0].get('hash')).toBe(await sides[1].get('hash'));
      },
    );

    test.each([
      ['NNpsk0', 0],
      ['NNpsk2', 0],
      ['XN', 0],
      ['NX', 1],
    ])('in %s, the ephemeral key of side %i depends on its secret', async (pattern, side) => {
      const first =
        side &&
        noise(ecdh)
          .initiator(pattern, { trusts: () => true })
          .write();
      const ephemeralKeys = [];
      for (const secret of [shake('one'), shake('other')]) {
        const key = pattern.includes('psk') ? undefined : await keyOf(secret);
        const { own } = await begin(pattern, side, key ? { key } : { psk: secret });
        if (first) await own.read(first);
        // The offsets of the chaining key, the handshake hash and the PSK.
        const stateParts = [0, 80, 176].map((offset) => own.block.slice(offset, offset + 32));
        const seed = Buffer.concat([random, ...stateParts, key?.subarray(0, 32) ?? NOTHING]);
        ephemeralKeys.push(hex((await own.write(random)).subarray(0, 32)));
        expect(ephemeralKeys.at(-1)).toBe(hex(ecdh.keygen(seed).publicKey));
      }
      expect(new Set([...ephemeralKeys, hex(ecdh.keygen(random).publicKey)]).size).toBe(3);
    });

    const cases = (few ? ['IN'] : PATTERNS).flatMap((pattern) => [
      [pattern, 0],
      [pattern, 1],
    ]);
    test.each(cases)(
      'talks to the package in %s as side %i, and names a peer that is proved',
      async (pattern, side) => {
        const both = await begin(pattern, side);
        const { own, other } = both;
        expect([await own.get('peer'), await own.get('hash')]).toEqual([
          c.INVALID_STATE,
          c.INVALID_STATE,
        ]);
        await shakeHands(both, side);
        const transport = other.transport();
        const named = pattern[1 - side] === 'N' ? c.INVALID_STATE : hex(pairs[1 - side].publicKey);
        expect(await own.get('peer')).toBe(side && pattern[0] !== 'X' ? c.INVALID_STATE : named);
        expect(hex(transport.decrypt(await own.encrypt(hello)))).toBe(hex(hello));
        const message = transport.encrypt(hello);
        expect(await own.decrypt(flipped(message, 3))).toBe(c.DECRYPTION_FAILED);
        expect(await own.decrypt(message)).toEqual(hello);
        expect(await own.decrypt(message)).toBe(c.DECRYPTION_FAILED);
        expect(await own.get('peer')).toBe(named);
        // All but the two ciphers, the hash, the peer's key and the public part of the state is gone.
        expect(
          [...own.block.subarray(144, 288), ...own.block.subarray(304, 432)].some(Boolean),
        ).toBe(false);
      },
    );

    test('is unchanged by a failure, and takes each datagram once', async () => {
      const { own, other } = await begin('NN', 0, { flags: c.DATAGRAMS });
      const unchanged = async (attempt, status) => {
        const before = hex(own.block);
        expect([await attempt(), hex(own.block)]).toEqual([status, before]);
      };
      await unchanged(() => own.read(hello), c.INVALID_STATE);
      await unchanged(() => own.encrypt(hello), c.INVALID_STATE);
      for (const blank of c.BLANKS) await unchanged(() => own.write(blank), c.INVALID_KEY);
      await unchanged(() => own.write(random, hello), c.INVALID_ARGUMENT);
      await unchanged(() => own.step('write', 31, null, 0, random), c.INVALID_ARGUMENT);
      other.read(await own.write(random));
      const reply = other.write();
      await unchanged(() => own.write(random), c.INVALID_STATE);
      for (const wrong of [
        flipped(reply, 31, 0x80),
        flipped(reply, 40),
        reply.slice(1),
        Uint8Array.of(...reply, 0),
      ]) {
        await unchanged(() => own.read(wrong), c.DECRYPTION_FAILED);
      }
      expect(await own.status('read', null, null, ...sized(reply))).toBe(c.OK);

      const transport = other.datagrams();
      const sent = Array.from({ length: 1030 }, () => transport.encrypt(hello));
      const outcomes = [];
      for (const n of [1, 1, 0, 1029, 4, 5, 5, 1028, 1029])
        outcomes.push(await own.decrypt(sent[n]));
      expect(outcomes.map((outcome) => +(outcome !== c.DECRYPTION_FAILED)).join('')).toBe(
        '101101010',
      );
      expect(await own.step('decrypt', 8, ...sized(sent[6]))).toBe(c.DECRYPTION_FAILED);
      expect(await own.decrypt(sent[6].slice(0, 23))).toBe(c.DECRYPTION_FAILED);
      expect(await own.step('encrypt', 32, ...sized(hello))).toBe(c.INVALID_ARGUMENT);
      expect(hex(transport.decrypt(await own.encrypt(hello)))).toBe(hex(hello));
      const decryptToNull = (message) => own.status('decrypt', null, null, ...sized(message));
      expect(await decryptToNull(sent[6])).toBe(c.DECRYPTION_FAILED);
      expect(await decryptToNull(transport.encrypt(NOTHING))).toBe(c.OK);

      const [copy, length] = [new Aligned(own.block), c.createCapacity(40)];
      const moved = Buffer.concat([Buffer.alloc(8), copy]);
      const args = [
        { within: new Aligned(moved), at: 8 },
        Buffer.alloc(40),
        length,
        ...sized(hello),
      ];
      expect(await call('curve9767_noise_encrypt', ...args)).toBe(c.INVALID_STATE);
      own.block.fill(0xff, 32, 40);
      expect(await own.encrypt(hello)).toBe(c.INVALID_STATE);
    });

    test('ends at a peer that is not trusted', async () => {
      const { own, other } = await begin('IN', 1, { trusted: pairs[1].publicKey });
      const message = other.write();
      for (const at of [31, 63])
        expect(await own.read(flipped(message, at, 0x80))).toBe(c.DECRYPTION_FAILED);
      expect(await own.read(message)).toBe(c.UNTRUSTED_PEER);
      expect([await own.read(message), own.block.subarray(0, c.NOISE).some(Boolean)]).toEqual([
        c.INVALID_STATE,
        false,
      ]);
      const { publicKey } = pairs[0];
      expect(await call('curve9767_noise_trusts_only', publicKey, publicKey.slice())).toBe(1);
      expect(await call('curve9767_noise_trusts_only', null, publicKey)).toBe(0);
    });

    test('takes just the options that its pattern needs', async () => {
      const { publicKey } = pairs[1];
      for (const [pattern, changes, status = c.INVALID_ARGUMENT] of [
        ['NX', { trusted: undefined }],
        ['NK', { peer: undefined }],
        ['NK', { prepared: new Aligned(100) }],
        ['KN', { key: undefined }],
        ['NNpsk0', { psk: undefined }],
        ...c.BLANKS.map((blank) => ['NNpsk0', { psk: blank }, c.INVALID_KEY]),
        ['KN', { key: Buffer.alloc(c.KEY, 0xff) }, c.INVALID_KEY],
        ...[{ psk }, { peer: publicKey }, { trusted: publicKey }, { flags: 4 }].map((more) => [
          'NN',
          more,
        ]),
        ['NK', { peer: Buffer.alloc(32) }, c.INVALID_POINT],
        ['NK', { peer: undefined, prepared: new Aligned(100) }, c.INVALID_KEY],
        ['KN', { key: await get(c.KEY, 'ecdh_load', random, 32) }, c.INVALID_KEY],
      ]) {
        expect((await begin(pattern, 0, changes)).started, pattern).toBe(status);
      }
      for (const pattern of ['', 'N', 'NI', 'NNpsk3', 'NN_9767', 'NN'.repeat(30)]) {
        const options = pattern.includes('psk') ? { psk } : {};
        expect(await c.noiseSide(call, options).start('initiator', pattern)).toBe(
          c.INVALID_ARGUMENT,
        );
      }
    });
  });
}
