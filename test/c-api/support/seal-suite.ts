/** Prepared keys, encryption and SHA-256 through curve9767.h. */
import { createHash } from 'node:crypto';
import { ecdh, Point, Scalar } from 'curve9767';
import { hpke } from 'curve9767/hpke';
import { beforeAll, describe, expect, test } from 'vitest';
import { Aligned } from '../../../native/firmware/emulated/arguments.ts';
import { flipped, modelContext, VECTORS } from '../../support/protocols.ts';
import {
  BLANKS,
  bytes,
  computeChecksum,
  DECRYPTION_FAILED,
  hex,
  INVALID_ARGUMENT,
  INVALID_KEY,
  INVALID_POINT,
  INVALID_STATE,
  KEY,
  NEUTRAL,
  OK,
  preparedKey,
  sealOptions,
  shake,
  shortForms,
  sized,
} from './c-api.ts';

const CONTEXT = 92;
const COUNT_AT = 44;
const TABLES_AT = 52;
const sha256 = (...parts) =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();

/** Its entries too, as points of the group. */
function expectLayout(prepared, peer) {
  const combs = (prepared.length - TABLES_AT) / 2560;
  expect([...prepared.subarray(0, 4)]).toEqual([1, 0, combs, 6]);
  expect(hex(prepared.subarray(4, TABLES_AT))).toBe(
    hex(computeChecksum(new Uint32Array(prepared.buffer, 20))) + hex(peer),
  );
  const [comb, entry, spacing] = [combs - 1, 0b01101, BigInt(42 / combs)];
  let factor = 0n;
  for (let tooth = 0; tooth < 6; tooth++) {
    factor += (((32 + entry) >> tooth) & 1 ? 1n : -1n) << (BigInt(6 * comb + tooth) * spacing);
  }
  const expected = Buffer.from(
    Point.fromBytes(peer)
      .multiply(factor % Scalar.ORDER)
      .toBytes(),
  );
  const [u] = new Int16Array(prepared.buffer, TABLES_AT + 80 * (32 * comb + entry), 20);
  const x = (expected.readUIntLE(0, 5) % 2048) + 2048 * ((expected[4] >> 1) % 5);
  expect((u + 9767) % 9767).toBe((3 * 2585 * x) % 9767);
}

export function sealSuite(call) {
  const { status, get, output, expectRejection } = shortForms(call);
  const box = hpke(ecdh);
  const [seed, random, message] = [shake('recipient'), shake('random'), shake('message', 70)];
  const { secretKey, publicKey } = ecdh.keygen(seed);
  const options = {
    info: shake('i', 7),
    aad: shake('a', 19),
    psk: shake('p', 33),
    pskId: shake('d', 2),
  };
  let [key, prepared] = [];
  beforeAll(async () => {
    key = await get(KEY, 'ecdh_keygen', seed, 32);
    prepared = await preparedKey(call, publicKey);
  });

  describe('a prepared key', () => {
    test('is laid out as documented, and gives the same bytes', async () => {
      expectLayout(prepared, publicKey);
      expect(hex(await get(40, 'ecdh_prepared', 40, key, prepared))).toBe(
        hex(ecdh.getSharedSecret(secretKey, publicKey, { length: 40 })),
      );
      expect(hex(await get(32, 'derive_key_prepared', 32, key, prepared, ...sized(message)))).toBe(
        hex(ecdh.deriveKey(secretKey, publicKey, { info: message })),
      );
    });

    test('is refused if it is zeroed, erased, damaged, mismatched or misaligned', async () => {
      const changed = (change) => {
        const copy = new Aligned(prepared);
        change(copy);
        return copy;
      };
      const wrong = [
        ...[0, 255].flatMap((byte) =>
          [0, prepared.length - 512].map((from) => changed((p) => p.fill(byte, from))),
        ),
        ...[0, 2, 3, 4, 19, 20, 51, 52, prepared.length - 1].map((at) => flipped(prepared, at)),
        changed((p) => p.set(ecdh.keygen().publicKey, 20)),
        changed((p) =>
          p
            .copyWithin(TABLES_AT, TABLES_AT + 80, TABLES_AT + 160)
            .set(prepared.subarray(TABLES_AT, TABLES_AT + 80), TABLES_AT + 80),
        ),
        Buffer.from(prepared),
      ];
      for (const peer of wrong)
        await expectRejection(INVALID_KEY, 32, 'ecdh_prepared', 32, key, peer);
      await expectRejection(INVALID_KEY, 32, 'derive_key_prepared', 32, key, wrong[0], null, 0);
      await expectRejection(
        INVALID_KEY,
        118,
        'seal_prepared',
        ...sized(message),
        wrong[8],
        null,
        random,
      );
      await expectRejection(INVALID_KEY, 32, 'ecdh_prepared', 32, flipped(key, 1), prepared);
    });

    test('cannot be made of an invalid key', async () => {
      for (const peer of [bytes(NEUTRAL), Buffer.alloc(32)]) {
        const made = new Aligned(prepared);
        expect([await status('ecdh_prepare', made, peer), made.some(Boolean)]).toEqual([
          INVALID_POINT,
          false,
        ]);
      }
    });
  });

  describe('sealing', () => {
    const seal = (name, peer, given, text = message) =>
      get(text.length + 48, name, ...sized(text), peer, given && sealOptions(given), random);

    test('is opened by the package, and opens what that seals', async () => {
      const sealed = await seal('seal', publicKey, options);
      expect(hex(box.open(sealed, secretKey, options))).toBe(hex(message));
      expect(await seal('seal_prepared', prepared, options)).toEqual(sealed);
      const theirs = box.seal(message, publicKey, options);
      expect(await get(70, 'open', ...sized(theirs), key, sealOptions(options))).toEqual(message);
      const empty = await get(48, 'seal_prepared', null, 0, prepared, null, random);
      expect(await status('open', null, empty, 48, key, null)).toBe(OK);
    });

    test('derives its ephemeral key from all that it is given', async () => {
      const { schedule } = modelContext(0x9767, random, random, random, options);
      const mixed = (start, first, second) => {
        const length = new Uint8Array(BigUint64Array.of(BigInt(first.length)).buffer);
        return sha256('curve9767-seal:', start, publicKey, length, first, second);
      };
      const expected = mixed(mixed(random, options.psk, schedule), options.aad, message);
      const enc = (await seal('seal_prepared', prepared, options)).subarray(0, 32);
      expect(hex(enc)).toBe(hex(ecdh.keygen(expected).publicKey));
    });

    test('gives zeros for anything wrong', async () => {
      const sealed = box.seal(message, publicKey);
      for (const wrong of [flipped(sealed, 31, 0x80), flipped(sealed, 40), flipped(sealed, 117)]) {
        await expectRejection(DECRYPTION_FAILED, 70, 'open', ...sized(wrong), key, null);
      }
      await expectRejection(
        DECRYPTION_FAILED,
        70,
        'open',
        ...sized(sealed),
        key,
        sealOptions({ aad: message }),
      );
      expect(await status('open', null, sealed, 47, key, null)).toBe(DECRYPTION_FAILED);
      for (const wrong of [flipped(key, 3), await get(KEY, 'ecdh_load', seed, 32)]) {
        await expectRejection(INVALID_KEY, 70, 'open', ...sized(sealed), wrong, null);
      }
      const sealing = (why, ...rest) =>
        expectRejection(why, 118, 'seal', ...sized(message), ...rest);
      await sealing(INVALID_ARGUMENT, publicKey, null, null);
      await sealing(INVALID_POINT, Buffer.alloc(32), null, random);
      const { psk, pskId } = options;
      for (const blank of BLANKS) {
        await sealing(INVALID_KEY, publicKey, null, blank);
        await sealing(INVALID_KEY, publicKey, sealOptions({ psk: blank, pskId }), random);
        const blankPsk = sealOptions({ psk: blank, pskId });
        await expectRejection(INVALID_KEY, 70, 'open', ...sized(sealed), key, blankPsk);
        await expectRejection(INVALID_KEY, CONTEXT, 'recipient_init', sealed, key, blankPsk);
        await expectRejection(
          INVALID_KEY,
          CONTEXT,
          'sender_init',
          Buffer.alloc(32),
          publicKey,
          null,
          blank,
        );
      }
      for (const wrong of [{ psk }, { pskId }, { psk: psk.subarray(2), pskId }]) {
        await sealing(INVALID_ARGUMENT, publicKey, sealOptions(wrong), random);
      }
    });
  });

  describe('a context', () => {
    const counted = (context, count) => {
      context.writeBigUInt64LE(BigInt(count), COUNT_AT);
      return context;
    };
    /** The context comes first in each call, and so always lies at one address. */
    async function step(name, context, size, ...rest) {
      const result = Buffer.alloc(size, 0xa5);
      return [await status(name, context, result, ...rest), hex(result)];
    }
    const sealIn = (sender, text, aad) =>
      step('sender_seal', sender, text.length + 16, ...sized(text), ...sized(aad));
    const openIn = (recipient, text, aad) =>
      step('recipient_open', recipient, text.length - 16, ...sized(text), ...sized(aad));

    test.each(VECTORS.hpke)('gives the vectors of mode $mode', async (v) => {
      const given = sealOptions({
        info: bytes(v.info),
        ...(v.mode && { psk: bytes(v.psk), pskId: bytes(v.psk_id) }),
      });
      const [sender, own] = [
        Buffer.alloc(CONTEXT),
        await get(KEY, 'ecdh_keygen', bytes(v.skRm), 32),
      ];
      expect(await step('sender_init', sender, 32, bytes(v.pkRm), given, bytes(v.ikmE))).toEqual([
        OK,
        v.enc,
      ]);
      const recipient = await get(CONTEXT, 'recipient_init', bytes(v.enc), own, given);
      for (const [i, { seq, pt, aad, ct }] of v.encryptions.entries()) {
        if (i && v.encryptions[i - 1].seq + 1 < seq)
          for (const side of [sender, recipient]) counted(side, seq);
        expect(await sealIn(sender, bytes(pt), bytes(aad))).toEqual([OK, ct]);
        const zeros = '0'.repeat(pt.length);
        expect(await openIn(recipient, bytes(ct), message)).toEqual([DECRYPTION_FAILED, zeros]);
        expect(await openIn(recipient, bytes(ct), bytes(aad))).toEqual([OK, pt]);
      }
      for (const { exporter_context: context, L, exported_value: value } of v.exports) {
        expect(await step('sender_export', sender, L, L, ...sized(bytes(context)))).toEqual([
          OK,
          value,
        ]);
        expect(await step('recipient_export', recipient, L, L, ...sized(bytes(context)))).toEqual([
          OK,
          value,
        ]);
      }
    });

    test('agrees with the package at every length, and never repeats a nonce', async () => {
      const sender = Buffer.alloc(CONTEXT);
      const [, enc] = await step('sender_init_prepared', sender, 32, prepared, null, random);
      const recipient = box.createRecipient(bytes(enc), secretKey);
      for (const length of [...Array(140).keys(), 1000, 2111]) {
        const [text, aad] = [
          Buffer.alloc(length, length % 2 ? 255 : shake('x', 9)),
          shake('aad', (length * 7) % 90),
        ];
        const [, sealed] = await sealIn(sender, text, aad);
        expect(hex(recipient.open(bytes(sealed), { aad }))).toBe(hex(text));
      }
      const refused = [INVALID_STATE, '00'.repeat(86)];
      expect(await openIn(sender, message, message)).toEqual([INVALID_STATE, '00'.repeat(54)]);
      const moved = new Aligned(sender);
      expect(await sealIn(moved, message, message)).toEqual(refused);
      expect(await step('sender_export', sender, 8161, 8161, null, 0)).toEqual([
        INVALID_ARGUMENT,
        'a5'.repeat(8161),
      ]);
      expect((await sealIn(counted(sender, 2n ** 64n - 2n), message, message))[0]).toBe(OK);
      expect(await sealIn(sender, message, message)).toEqual(refused);
      expect(await sealIn(sender.fill(0), message, message)).toEqual(refused);
      expect(await openIn(sender, message, message)).toEqual([INVALID_STATE, '00'.repeat(54)]);
      const withAad = sealOptions({ aad: message });
      expect(await step('sender_init', sender, 32, publicKey, withAad, random)).toEqual([
        INVALID_ARGUMENT,
        '00'.repeat(32),
      ]);
    });
  });

  test('SHA-256 gives the same digest at once and in pieces', async () => {
    const data = shake('image', 700);
    for (const length of [0, 1, 55, 56, 63, 64, 65, 119, 120, 128, 700]) {
      const part = data.subarray(0, length);
      expect(await output(32, 'sha256', ...sized(new Aligned(part)))).toEqual(sha256(part));
      const [hasher, digest] = [await output(104, 'sha256_init'), Buffer.alloc(32)];
      for (const piece of [part.subarray(0, 3), part.subarray(3, 200), part.subarray(200)]) {
        await call('curve9767_sha256_update', hasher, ...sized(piece));
      }
      await call('curve9767_sha256_final', hasher, digest);
      expect([digest, hasher]).toEqual([sha256(part), Buffer.alloc(104)]);
    }
  });
}
