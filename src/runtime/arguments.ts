/**
 * Reading options and lists. Their getters are the caller's code, as are the traps of a proxy around
 * a key. That code may resize a buffer or destroy a key, so every function reads all its objects
 * first, and only then checks its bytes and that its keys are live.
 */
import { describeType, isRevoked, rejectArgument } from './errors.ts';

export const MAX_ITEMS = 2 ** 20;
export const MAX_OUTPUT_BYTES = 2 ** 30;

const NO_OPTIONS = Object.freeze({});

export function readOptions<K extends string>(
  options: unknown,
  allowedKeys: readonly K[],
  name = 'options',
): { readonly [key in K]?: unknown } {
  if (options === undefined) return NO_OPTIONS;
  if (isRevoked(options) || Object.prototype.toString.call(options) !== '[object Object]') {
    return rejectArgument(name, 'an object', describeType(options));
  }
  for (const key in options) {
    if (allowedKeys.includes(key as K)) continue;
    const actual = JSON.stringify(key.slice(0, 32));
    const expected = allowedKeys.length
      ? `one of ${allowedKeys.join(', ')}`
      : 'left out, as this call has none';
    return rejectArgument(`each key of ${name}`, expected, actual);
  }
  return options as object;
}

export function readFlag(value: unknown, name: string): boolean {
  if (value === undefined || typeof value === 'boolean') return value === true;
  return rejectArgument(name, 'a boolean', describeType(value));
}

export function readInteger(value: unknown, min: number, max: number, name: string): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) {
    return value;
  }
  const actual = typeof value === 'number' ? String(value) : describeType(value);
  return rejectArgument(name, `an integer from ${min} to ${max}`, actual);
}

export function checkCount(count: number, name: string, outputBytesPerItem = 0): void {
  const max = Math.min(MAX_ITEMS, Math.floor(MAX_OUTPUT_BYTES / outputBytesPerItem));
  if (count <= max) return;
  const limit = `at most ${max} items${max < MAX_ITEMS ? ', for 1 GiB of output' : ''}`;
  rejectArgument(name, limit, `${count}: split them into several calls`);
}

const isList = (value: unknown): value is unknown[] => !isRevoked(value) && Array.isArray(value);

/** A plain copy of an array, with `undefined` in its holes. `check` sees its length first. */
function copyList(value: unknown, name: string, check: (count: number) => unknown): unknown[] {
  if (!isList(value)) return rejectArgument(name, 'an array', describeType(value));
  const count = readInteger(value.length, 0, 2 ** 32, `${name}.length`);
  check(count);
  const items: unknown[] = [];
  for (let i = 0; i < count; i++) items.push(value[i]);
  return items;
}

export const readList = (value: unknown, name: string, outputBytesPerItem = 0): unknown[] =>
  copyList(value, name, (count) => checkCount(count, name, outputBytesPerItem));

export const readBoundedList = (
  value: unknown,
  min: number,
  max: number,
  name: string,
): unknown[] =>
  copyList(value, name, (count) => readInteger(count, min, max, `the number of ${name}`));

/** A list with one entry for each of `count` items. */
export function readMatchingList(value: unknown, count: number, name: string): unknown[] {
  const items = readList(value, name);
  if (items.length === count) return items;
  return rejectArgument(name, `an array of length ${count}`, `of length ${items.length}`);
}

type Validator<From, To> = (value: From, name: string, index?: number) => To;

/**
 * One value for all items, or one each. `read` goes over them all, and then `check`, which runs none
 * of the caller's code. The result returns the value of an item.
 */
export function readOneOrEach<Read, Checked>(
  value: unknown,
  count: number,
  name: string,
  read: Validator<unknown, Read>,
  check: Validator<Read, Checked>,
): (index: number) => Checked {
  if (isList(value)) {
    const each = readMatchingList(value, count, name)
      .map((item, i) => read(item, name, i))
      .map((item, i) => check(item, name, i));
    return (index) => each[index] as Checked;
  }
  const one = check(read(value, name), name);
  return () => one;
}

/** One of a few strings. */
export function readChoice<T extends string>(
  value: unknown,
  choices: readonly T[],
  name: string,
): T {
  if (choices.includes(value as T)) return value as T;
  const actual = typeof value === 'string' ? 'another string' : describeType(value);
  return rejectArgument(name, `'${choices.join("' or '")}'`, actual);
}
