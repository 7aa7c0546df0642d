/** Calls a function of curve9767.h with its buffers at chosen offsets of one block of memory. */
import { Aligned } from '../../../native/firmware/emulated/arguments.ts';
import { FUNCTIONS, OPTION_FIELDS } from './header.ts';

/** A context or a session records its address, so it always lies at this offset. */
export const STATE_OFFSET = 1024;

const ALIGNED_TYPES = /^size_t$|_(noise|options|image\w*)$/;

export const isState = ({ type }) => /_(sender|recipient|noise|hasher|rng|verifier)$/.test(type);

export const roundUp = (offset) => Math.ceil(offset / 8) * 8;

/** Returns the parameters of `name`, followed by the fields of its options as `options.field`. */
export const getParameters = (name) =>
  FUNCTIONS[name].parameters.flatMap((parameter) => [
    parameter,
    ...(OPTION_FIELDS[parameter.type] ?? []).map((field) => ({
      ...field,
      name: `${parameter.name}.${field.name}`,
    })),
  ]);

/**
 * Returns the buffers that a sample has. A sample is an object with a value for each parameter:
 * bytes, a number, a function's name or null. A `size_t *` is a number too, and the options are `{}`.
 */
export function getBuffers(name, sample, pointerBytes) {
  return getParameters(name)
    .filter((parameter) => parameter.isBuffer && (sample[parameter.name] ?? null) !== null)
    .map((parameter) => {
      const { type } = parameter;
      const wordCount = type === 'size_t' ? 1 : OPTION_FIELDS[type]?.length;
      const alignment = /_(prepared|hybrid)_key$/.test(type) ? 4 : 1;
      return {
        ...parameter,
        length: wordCount ? wordCount * pointerBytes : sample[parameter.name].length,
        alignment: ALIGNED_TYPES.test(type) ? pointerBytes : alignment,
      };
    });
}

/** Returns an offset for each buffer from `start` on, with a gap after each, and their end. */
export function layOutBuffers(buffers, start) {
  const offsets = {};
  let end = start;
  for (const { name, length } of buffers) {
    offsets[name] = roundUp(end);
    end = offsets[name] + length + 1;
  }
  return { offsets, end };
}

/**
 * Returns the memory before a call: `size` bytes, with each of `buffers` written in turn at its
 * offset. `getWord` returns the value of a parameter as C sees it.
 */
export function buildArena({ name, sample, buffers, offsets, size }, memory) {
  const arena = new Aligned(size).fill(0x5a);
  const getWord = (parameter) => {
    const value = sample[parameter] ?? 0;
    if (parameter in offsets) return memory.address + BigInt(offsets[parameter]);
    return typeof value === 'string' ? memory.addressOf(value) : BigInt(value);
  };
  const encodeWords = (words) =>
    new Uint8Array(
      (memory.pointerBytes === 8 ? BigUint64Array.from(words) : Uint32Array.from(words, Number))
        .buffer,
    );
  for (const { name: parameter, type } of buffers) {
    let bytes = sample[parameter];
    if (type === 'size_t' && !(bytes instanceof Uint8Array)) bytes = encodeWords([BigInt(bytes)]);
    if (type in OPTION_FIELDS) {
      bytes = encodeWords(
        OPTION_FIELDS[type].map((field) => getWord(`${parameter}.${field.name}`)),
      );
    }
    arena.set(bytes, offsets[parameter]);
  }
  return { arena, words: FUNCTIONS[name].parameters.map((parameter) => getWord(parameter.name)) };
}

/** Runs the call that `buildArena` describes. Returns its status, and the memory before and after. */
export async function callInArena(target, description) {
  const memory = await target.getMemory();
  const { arena: before, words } = buildArena(description, memory);
  const after = before.slice();
  // The first pointer into the arena puts it at the start of the target's memory.
  const pointerIndex = FUNCTIONS[description.name].parameters.findIndex(
    ({ name }) => name in description.offsets,
  );
  const args = words.map((word, index) =>
    index === pointerIndex ? { within: after, at: Number(word - memory.address) } : word,
  );
  const result = await target.call(`curve9767_${description.name}`, ...args);
  return { status: FUNCTIONS[description.name].hasStatus ? result : 0, before, after };
}
