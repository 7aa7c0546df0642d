import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Caller } from '../../native/firmware/emulated/caller.ts';
import { compiler, linkImage } from '../../native/firmware/toolchain.ts';
import { toInteger } from '../support/model.ts';
import { describeWith } from '../support/needs.ts';

const P = 2n ** 130n - 5n;
const LIMB = 2 ** 13 - 1;
/** The bound in poly1305_narrow.h. */
const COLUMN = 2 ** 13 * (46 * 2 ** 13 + 5 * 2 ** 8);
const valueIn = (limbs) => limbs.reduceRight((sum, limb) => (sum << 13n) + BigInt(limb), 0n);
const upTo = (max, length) =>
  fc.oneof(
    fc.constant(Array(length).fill(max)),
    fc.array(
      fc.nat({ max: 999 }).map((n) => Math.floor((max * n) / 999)),
      { minLength: length, maxLength: length },
    ),
  );

describeWith({ 'gcc-arm-none-eabi': compiler }, "Poly1305's Thumb kernel", () => {
  test('is exact up to its bounds', () => {
    const [inputs, keep] = [['native/asm/armv6m/symmetric.S'], ['c9767_poly1305_block']];
    const caller = new Caller(linkImage('.cache/m0/poly1305.elf', { inputs, keep }));
    const check = (columns, r, bytes) => {
      const state = Uint32Array.from([...columns, ...r.slice(1).map((limb) => 5 * limb), ...r]);
      const block = Uint8Array.from(bytes);
      caller.call(keep[0], new Uint8Array(state.buffer), block);
      const result = [...state.subarray(0, 10)];
      expect(Math.max(...result)).toBeLessThan(COLUMN);
      expect(valueIn(result) % P).toBe(
        ((valueIn(columns) + toInteger(block) + 2n ** 128n) * valueIn(r)) % P,
      );
    };
    fc.assert(fc.property(upTo(COLUMN, 10), upTo(LIMB, 10), upTo(255, 16), check), {
      seed: 1305,
      numRuns: 300,
    });
  });
});
