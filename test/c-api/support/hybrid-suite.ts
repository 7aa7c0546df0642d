/** Post-quantum encryption through curve9767.h, against the npm package and docs/formats.md. */
import { hash, hkdfSync } from 'node:crypto';
import { hpke } from 'curve9767/hpke';
import { mlkem768Curve9767 } from 'curve9767/hybrid';
import { beforeAll, describe, expect, test } from 'vitest';
import { Aligned } from '../../../native/firmware/emulated/arguments.ts';
import { computeKeyTable } from '../../../native/src/modules/mlkem/known-answers.ts';
import { flipped, modelContext, withRandom } from '../../support/protocols.ts';
import * as c from './c-api.ts';
import { hex, shake, sized } from './c-api.ts';

export const HYBRID_KEY_BYTES = 8708;
export const HYBRID_OVERHEAD = 1136;
const CURVE_TABLES_OFFSET = 7412;

export async function generateHybridKey(call, seed) {
  const key = new Aligned(HYBRID_KEY_BYTES).fill(0xa5);
  expect(await call('curve9767_hybrid_keygen', key, seed)).toBe(c.OK);
  return key;
}

export async function prepareHybridKey(call, publicKey) {
  const size = CURVE_TABLES_OFFSET + (await call('curve9767_prepared_key_size'));
  const prepared = new Aligned(size).fill(0xa5);
  expect(await call('curve9767_hybrid_prepare', prepared, publicKey)).toBe(c.OK);
  return prepared;
}

/** Expects the header and the checksum of a struct whose body ends at `end`. */
function expectHeader(struct, kind, end) {
  const checksum = c.computeChecksum(new Uint32Array(struct.buffer.slice(20, end)));
  expect(hex(struct.subarray(0, 20))).toBe(`01000${kind}00${hex(checksum)}`);
}

function mixSeed(seed, peer, first, second) {
  const length = Buffer.from(BigUint64Array.of(BigInt(first.length)).buffer);
  const parts = [Buffer.from('curve9767-seal:'), seed, peer, length, first, second];
  return hash('sha256', Buffer.concat(parts), 'buffer');
}

/** `isSlow` leaves out the cases that each cost an exchange and only repeat a check. */
export function hybridSuite(call, isSlow) {
  const { status, get, expectRejection } = c.shortForms(call);
  const box = hpke(mlkem768Curve9767);
  const [seed, random, message] = [shake('hybrid'), shake('random'), shake('message', 70)];
  const { secretKey, publicKey } = mlkem768Curve9767.keygen(seed);
  const options = { info: shake('i', 7), aad: shake('a', 19), psk: shake('p'), pskId: shake('d') };
  const sealedLength = message.length + HYBRID_OVERHEAD;
  const getSealArguments = (peer) => [...sized(message), peer, c.sealOptions(options), random];
  const getOpenArguments = (sealed, key) => [...sized(sealed), key, c.sealOptions(options)];

  describe('hybrid keys', () => {
    let [key, prepared] = [];
    beforeAll(async () => {
      key = await generateHybridKey(call, seed);
      prepared = await prepareHybridKey(call, publicKey);
    });

    test('have the documented layouts', () => {
      const table = hex(computeKeyTable(Buffer.from(publicKey.subarray(0, 1184))));
      expectHeader(key, 1, HYBRID_KEY_BYTES);
      expect(hex(c.publicKeyOf(key.subarray(20)))).toBe(hex(publicKey.subarray(1184)));
      expect(hex(key.subarray(132, 1348))).toBe(hex(publicKey));
      expect(hex(key.subarray(2500))).toBe(hex(shake(seed, 64).subarray(32)) + table);
      expectHeader(prepared, 2, CURVE_TABLES_OFFSET);
      expect(hex(prepared.subarray(20, CURVE_TABLES_OFFSET))).toBe(hex(publicKey) + table);
    });

    test('seal with the documented derivation, to raw and prepared keys', async () => {
      const curveKey = publicKey.subarray(1184);
      const { schedule } = modelContext(0x9768, seed, seed, seed, options);
      const hedged = mixSeed(random, curveKey, options.psk, schedule);
      const ephemeralSeed = mixSeed(hedged, curveKey, options.aad, message);
      const mlkemMessage = hkdfSync(
        'sha256',
        ephemeralSeed,
        publicKey,
        'curve9767-hybrid-seal',
        32,
      );
      const expected = withRandom([Buffer.concat([Buffer.from(mlkemMessage), ephemeralSeed])], () =>
        box.seal(message, publicKey, options),
      );
      for (const [name, peer] of [
        ['hybrid_seal', publicKey],
        ['hybrid_seal_prepared', prepared],
      ]) {
        expect(hex(await get(sealedLength, name, ...getSealArguments(peer)))).toBe(hex(expected));
      }
      expect(hex(box.open(expected, secretKey, options))).toBe(hex(message));
    });

    test('open what the package seals, and reject a changed or truncated message', async () => {
      const sealed = box.seal(message, publicKey, options);
      expect(await get(70, 'hybrid_open', ...getOpenArguments(sealed, key))).toEqual(message);
      for (const index of isSlow ? [1087] : [0, 1087, 1088, 1119, 1120, sealedLength - 1]) {
        const args = getOpenArguments(flipped(sealed, index), key);
        await expectRejection(c.DECRYPTION_FAILED, 70, 'hybrid_open', ...args);
      }
      const truncated = getOpenArguments(sealed.subarray(0, HYBRID_OVERHEAD - 1), key);
      expect(await status('hybrid_open', null, ...truncated)).toBe(c.DECRYPTION_FAILED);
    });

    test('reject a coefficient past the modulus, an invalid point and a blank seed', async () => {
      const outOfRange = Buffer.from(publicKey).fill(0xff, 1151, 1152);
      for (const invalid of [outOfRange, Buffer.from(publicKey).fill(0, 1184)]) {
        const output = prepared.slice();
        expect(await status('hybrid_prepare', output, invalid)).toBe(c.INVALID_POINT);
        expect(output.some(Boolean)).toBe(false);
        const args = getSealArguments(invalid);
        await expectRejection(c.INVALID_POINT, sealedLength, 'hybrid_seal', ...args);
      }
      for (const blank of c.BLANKS) {
        const output = key.slice();
        expect(await status('hybrid_keygen', output, blank)).toBe(c.INVALID_KEY);
        expect(output.some(Boolean)).toBe(false);
      }
    });

    test('reject a struct that is damaged, erased, or half of another key', async () => {
      const getDamaged = (struct, offsets) => [
        ...(isSlow ? offsets.slice(-1) : offsets).map((offset) => flipped(struct, offset)),
        ...[0, 0xff].map((filler) => struct.slice().fill(filler)),
      ];
      const damagedTables = getDamaged(prepared, [0, 2, 4, 20, 1235, prepared.length - 1, 7411]);
      if (!isSlow) {
        const mixed = await prepareHybridKey(call, mlkem768Curve9767.keygen(random).publicKey);
        mixed.set(prepared.subarray(0, CURVE_TABLES_OFFSET));
        damagedTables.push(mixed);
      }
      for (const damaged of damagedTables) {
        const args = getSealArguments(damaged);
        await expectRejection(c.INVALID_KEY, sealedLength, 'hybrid_seal_prepared', ...args);
      }
      const sealed = box.seal(message, publicKey, options);
      for (const damaged of getDamaged(key, [0, 2, 4, 20, 132, 8707, 1348])) {
        await expectRejection(
          c.INVALID_KEY,
          70,
          'hybrid_open',
          ...getOpenArguments(sealed, damaged),
        );
      }
    });
  });
}
