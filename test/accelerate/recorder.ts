/** Records everything that a caller can observe of a library, as text. */
import { runInNewContext } from 'node:vm';

/** Describes `value` with its types, its property attributes and the objects that it has twice. */
export function describeValue(value, depth = 2, seen = new Map()) {
  if (Object(value) !== value) return `${typeof value} ${String(value)}`;
  if (ArrayBuffer.isView(value)) {
    const { constructor: type, byteOffset, buffer } = value;
    const hex = Uint8Array.from(buffer.detached ? [] : value).toHex();
    return `${type.name} ${byteOffset}/${buffer.byteLength} ${hex}`;
  }
  if (value instanceof Error) return `${value.constructor.name}: ${value.message}`;
  if (seen.has(value)) return `reference ${seen.get(value)}`;
  seen.set(value, seen.size);
  const properties = Reflect.ownKeys(depth ? value : {}).map((key) => {
    const { value: member, get, set, ...flags } = Object.getOwnPropertyDescriptor(value, key);
    const description = describeValue(member, depth - 1, seen);
    return `${String(key)} ${JSON.stringify(flags)} ${!!get} ${!!set} ${description}`;
  });
  const type = Object.getPrototypeOf(value)?.constructor?.name;
  return `${typeof value} ${type} ${Object.isFrozen(value)} {${properties.join(', ')}}`;
}

const copyToOwnBuffer = (bytes, BufferType = ArrayBuffer, offset = 0) => {
  const copy = new Uint8Array(new BufferType(offset + bytes.length), offset);
  copy.set(bytes);
  return copy;
};

class Reversed extends Uint8Array {
  [Symbol.iterator]() {
    return [...this.values()].reverse().values();
  }
}

/** The forms in which a caller might pass `bytes`, valid or not. */
const CONVERSIONS = {
  Buffer: (bytes) => Buffer.from(copyToOwnBuffer(bytes).buffer),
  view: (bytes) => copyToOwnBuffer(bytes, ArrayBuffer, 3),
  shared: (bytes) => copyToOwnBuffer(bytes, SharedArrayBuffer),
  subclass: (bytes) => new Reversed(bytes),
  'other realm': (bytes) => runInNewContext('Uint8Array').from(bytes),
  'own length': (bytes) => Object.defineProperty(bytes.slice(), 'length', { value: 5 }),
  detached: (bytes) => {
    const copy = copyToOwnBuffer(bytes);
    copy.buffer.transfer();
    return copy;
  },
  clamped: (bytes) => Uint8ClampedArray.from(bytes),
  hex: (bytes) => bytes.toHex(),
  array: (bytes) => [...bytes],
  shorter: (bytes) => bytes.slice(1),
  longer: (bytes) => Uint8Array.of(0, ...bytes),
  bigint: () => 5n,
  undefined: () => undefined,
};

/** noble calls `BigInt` and tweetnacl allocates a `Float64Array` in every curve operation. */
let arithmeticCount = 0;
for (const [name, trap] of [
  ['BigInt', 'apply'],
  ['Float64Array', 'construct'],
]) {
  globalThis[name] = new Proxy(globalThis[name], {
    [trap](target, first, second) {
      arithmeticCount++;
      return trap === 'apply' ? target(...second) : new target(...first);
    },
  });
}

export class Recorder {
  /** One line for each call. */
  lines = [];
  /** The calls of `recordRegular` that ran the library's own arithmetic. */
  unaccelerated = [];

  /** Records the outcome of the call, and its arguments afterwards. */
  async record(title, call, ...args) {
    let outcome = '';
    try {
      const result = call(...args);
      outcome =
        result instanceof Promise
          ? await result.then(
              (value) => `resolves ${describeValue(value)}`,
              (error) => `rejects ${describeValue(error)}`,
            )
          : `returns ${describeValue(result)}`;
    } catch (error) {
      outcome = `throws ${describeValue(error)}`;
    }
    const after = args.map((value) => describeValue(value, 0).slice(0, 300));
    this.lines.push(`${title}(${after.join(', ')}) ${outcome}`);
  }

  /** For arguments that the fast path must accept. The first call may run the self-test. */
  async recordRegular(title, call, ...args) {
    await this.record(title, call, ...args);
    const before = arithmeticCount;
    await this.record(title, call, ...args);
    if (arithmeticCount > before) this.unaccelerated.push(title);
  }

  /** Records the call with each of its arguments in each form, or only as a Buffer. */
  async recordConversions(title, call, args, isExhaustive) {
    await this.recordRegular(title, call, ...args);
    await this.recordRegular(`${title} Buffer`, call, ...args.map(CONVERSIONS.Buffer));
    for (const [form, convert] of Object.entries(isExhaustive ? CONVERSIONS : {})) {
      for (const [index, value] of args.entries())
        await this.record(`${title} ${form}`, call, ...args.with(index, convert(value)));
    }
  }
}
