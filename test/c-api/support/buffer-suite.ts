/** Overlapping buffers, NULL pointers and impossible lengths, for every function of the header. */
import { beforeAll, describe, expect, test } from 'vitest';
import { publicFunctions } from '../../../native/firmware/toolchain.ts';
import { callInArena, getBuffers, getParameters, isState } from './arena.ts';
import { INVALID_ARGUMENT, OK } from './c-api.ts';
import { FUNCTIONS } from './header.ts';
import { describeCall, makeSamples } from './samples.ts';

const NAMES = Object.keys(FUNCTIONS).filter((name) => FUNCTIONS[name].parameters.length);
const INITIALISERS = /_(init|init_prepared|initiator|responder)$/;
/** A session keeps pointers to the options, and a verifier changes while it reads its chunk. */
const RETAINED = ['options.key', 'options.prepared_peer', 'options.context', 'chunk'];

/** The parameters for which NULL is valid, or means an output of capacity 0. */
const isNullable = (name, parameter) =>
  parameter === 'options' ||
  (parameter === 'random' && name.endsWith('_randomised')) ||
  (parameter === 'length' && /^noise_(read|decrypt)/.test(name));

const readBuffer = (memory, { offsets }, { name, length }) =>
  Buffer.from(memory.buffer, offsets[name], length);

/** Returns true for an output that the function reads too. */
const isUpdated = (name, { type, isOutput }) =>
  isOutput && (type === 'size_t' || (isState({ type }) && !INITIALISERS.test(name)));

/** The buffer of a pair that stays at one address: a state, or else the longer one. */
const rankAsAnchor = ({ type, length }) => (isState({ type }) ? 1e9 : length);

/** Returns `memory` with the `buffers` of a call blanked, so that the rest can be compared. */
function omitBuffers(memory, call, buffers) {
  const copy = memory.slice();
  for (const buffer of buffers) readBuffer(copy, call, buffer).fill(0);
  return Buffer.from(copy.buffer);
}

/** Returns the count of offsets at which `output` and `other` were overlapped. */
async function checkPair(target, title, sample, buffers, [output, other], getShifts) {
  const name = title.split(' ')[0];
  const [anchor, moved] = [output, other].sort((a, b) => rankAsAnchor(b) - rankAsAnchor(a));
  const separate = describeCall(name, sample, buffers, anchor, moved.length);
  // What the function reads is written last, and of two such buffers the anchor.
  const rank = (buffer) =>
    !buffer.isOutput || isUpdated(name, buffer) ? 1 + (buffer === anchor) : 0;
  separate.buffers.sort((a, b) => rank(a) - rank(b));
  const outputs = buffers.filter(({ isOutput }) => isOutput);
  let expected = await callInArena(target, separate);
  expect(expected.status, title).toBe(OK);

  const shifts = getShifts(-moved.length + 1, anchor.length).filter(
    (shift) => shift % moved.alignment === 0,
  );
  for (const shift of shifts) {
    const label = `${title}: ${moved.name} at ${anchor.name} + ${shift}`;
    const offsets = { ...separate.offsets, [moved.name]: separate.offsets[anchor.name] + shift };
    const call = { ...separate, offsets };
    const { status, before, after } = await callInArena(target, call);

    // A buffer under another that is read has that one's bytes, and so another result.
    if (rank(anchor) && rank(moved)) {
      const overwritten = { ...sample, [moved.name]: readBuffer(before, call, moved) };
      expected = await callInArena(target, { ...separate, sample: overwritten });
    }
    if (status === INVALID_ARGUMENT && (other.isOutput || expected.status !== status)) {
      const isUnavoidable = other.isOutput || RETAINED.includes(other.name);
      if (!shift && !isUnavoidable) expect.fail(`${label} is rejected`);
      // A length that overlaps nothing becomes 0.
      const lengths = outputs.filter((buffer) => buffer.type === 'size_t' && buffer !== moved);
      if (!omitBuffers(after, call, lengths).equals(omitBuffers(before, call, lengths))) {
        expect.fail(`${label} is rejected, but changes memory`);
      }
      continue;
    }
    if (status !== expected.status) expect.fail(`${label} has the status ${status}`);
    // A hasher cannot be reset under its own digest.
    const compared = other.isOutput ? outputs.filter((buffer) => buffer !== anchor) : outputs;
    if (other.isOutput) expect(FUNCTIONS[name].hasStatus, label).toBe(false);
    for (const buffer of compared) {
      if (!readBuffer(after, call, buffer).equals(readBuffer(expected.after, separate, buffer))) {
        expect.fail(`${label} gives a wrong ${buffer.name}`);
      }
    }
    if (!omitBuffers(after, call, outputs).equals(omitBuffers(before, call, outputs))) {
      expect.fail(`${label} writes outside its outputs`);
    }
  }
  return shifts.length;
}

/** Every shift, except that over 640 bytes from both ends, as in a prepared key, every 61st is used. */
export const EVERY_SHIFT = (from, to) =>
  Array.from({ length: to - from }, (_, i) => from + i).filter(
    (shift) => Math.min(shift - from, to - shift) <= 640 || shift % 61 === 0,
  );

/** A hybrid call costs as much as ten others, and shares their handling of overlap. */
const thinShifts = (getShifts) => (from, to) =>
  getShifts(from, to).filter(
    (shift, i, all) => Math.abs(shift) <= 4 || Math.min(i, all.length - 1 - i) < 4 || i % 197 === 0,
  );
export const EQUAL_POINTERS = () => [0];

/**
 * `getTarget` returns `call` and `getMemory`. `getShifts(from, to)` returns the distances between two
 * buffers to try, from those at which they overlap.
 */
export function bufferSuite(getTarget, batchCount, getShifts) {
  describe('buffers', () => {
    let [samples, pointerBytes] = [];
    beforeAll(async () => {
      ({ pointerBytes } = await getTarget().getMemory());
      samples = Object.entries(await makeSamples(getTarget(), batchCount));
    });
    const findSamples = (name) => samples.filter(([title]) => title.split(' ')[0] === name);

    test('every function of the header has samples, which give each of its buffers', () => {
      expect(Object.keys(FUNCTIONS).map((name) => `curve9767_${name}`)).toEqual(publicFunctions());
      for (const name of NAMES) {
        const given = findSamples(name).flatMap(([, sample]) => Object.keys(sample));
        const required = FUNCTIONS[name].parameters.map((parameter) => parameter.name);
        expect(given, name).toEqual(expect.arrayContaining(required));
      }
      const allGiven = samples.flatMap(([, sample]) => Object.keys(sample));
      const fields = NAMES.flatMap(getParameters).map((parameter) => parameter.name);
      expect(fields.filter((field) => !allGiven.includes(field))).toEqual([]);
    });

    const hasPair = (name) => {
      const buffers = FUNCTIONS[name].parameters.filter(({ isBuffer }) => isBuffer);
      return buffers.length > 1 && buffers.some(({ isOutput }) => isOutput);
    };
    // The context of `trusts_only` is not const, but is only read.
    test.each(NAMES.filter((name) => hasPair(name) && name !== 'noise_trusts_only'))(
      '%s works in place, and with any other overlap works or changes nothing',
      async (name) => {
        for (const [title, sample] of findSamples(name)) {
          const buffers = getBuffers(name, sample, pointerBytes);
          for (const [index, output] of buffers.entries()) {
            if (!output.isOutput) continue;
            for (const other of buffers.filter((b, i) => !b.isOutput || i > index)) {
              const pair = [output, other];
              const count = await checkPair(
                getTarget(),
                title,
                sample,
                buffers,
                pair,
                name.startsWith('hybrid') ? thinShifts(getShifts) : getShifts,
              );
              expect(count, `${title} ${other.name}`).toBeGreaterThan(0);
            }
          }
        }
      },
    );

    test.each(NAMES.filter((name) => FUNCTIONS[name].hasStatus))(
      '%s rejects NULL for a buffer, and a length of (size_t)-1',
      async (name) => {
        const largest = 2n ** BigInt(8 * pointerBytes) - 1n;
        for (const [title, valid] of findSamples(name)) {
          for (const { name: parameter, type, isBuffer } of getParameters(name)) {
            if (!(parameter in valid)) continue;
            const wrongValues = [
              ...(isBuffer && !isNullable(name, parameter) ? [null] : []),
              ...(type === 'size_t' ? [largest] : []),
            ];
            for (const value of wrongValues) {
              const sample = { ...valid, [parameter]: value };
              const buffers = getBuffers(name, sample, pointerBytes);
              const call = describeCall(name, sample, buffers);
              const { status, before, after } = await callInArena(getTarget(), call);
              const label = `${title} with ${parameter} = ${value}`;
              expect(status, label).toBe(INVALID_ARGUMENT);
              const outputs = buffers.filter(({ isOutput }) => isOutput);
              expect(
                omitBuffers(after, call, outputs).equals(omitBuffers(before, call, outputs)),
                label,
              ).toBe(true);
            }
          }
        }
      },
    );
  });
}
