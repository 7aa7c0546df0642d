/**
 * Hostile stand-ins for one argument. Each is [title, the stand-in, the plain value that it must be
 * taken for]. One without that value must be refused.
 */

/** In place of a plain value that a call may use up: the argument as it was made. */
export const SAME = Symbol();

export const isBytes = (value) => value instanceof Uint8Array;
export const isRecord = (value) => Object.getPrototypeOf(value ?? 0) === Object.prototype;

function revoked(target) {
  const { proxy, revoke } = Proxy.revocable(target, {});
  revoke();
  return proxy;
}

export const detach = (bytes) => structuredClone(bytes.buffer, { transfer: [bytes.buffer] });

/** A copy at an odd offset of a buffer that can grow. Without `length` it tracks the buffer's. */
export function onResizable(bytes, length, Memory = ArrayBuffer) {
  const size = bytes.length + 1;
  const view = new Uint8Array(new Memory(size, { maxByteLength: 2 ** 20 }), 1, length);
  view.set(bytes);
  return view;
}

const after = (value, change) => {
  change(value);
  return value;
};

const trap = () => {
  throw new Error("the library ran an argument's own method");
};

/** An instance of a subclass whose every property is false or a trap. */
function liar(bytes, length) {
  class Liar extends Uint8Array {}
  const lies = { length, byteLength: length, byteOffset: 9, buffer: new ArrayBuffer(4096) };
  const instance = new Liar(bytes);
  for (const key of Reflect.ownKeys(Object.getPrototypeOf(Uint8Array.prototype))) {
    Object.defineProperty(Liar.prototype, key, { get: key in lies ? () => lies[key] : trap });
  }
  return instance;
}

function ofBytes(bytes) {
  const { length } = bytes;
  const [shorter, longer] = [bytes.slice(1), Uint8Array.of(...bytes, 1)];
  const claimed = { get: (target, key) => (key === 'length' ? length : target[key]) };
  return [
    ['on a resizable buffer', onResizable(bytes, length), bytes],
    ['tracking a resizable buffer', onResizable(bytes), bytes],
    ['tracking a shared buffer', onResizable(bytes, undefined, SharedArrayBuffer), bytes],
    ['shrunk', after(onResizable(bytes), (b) => b.buffer.resize(length)), bytes.slice(0, -1)],
    ['claiming to be empty', liar(bytes, 0), bytes],
    ['claiming to be longer', liar(bytes, 2 ** 31), bytes],
    ['shorter than it claims', liar(shorter, length), shorter],
    ['longer than it claims', liar(longer, length), longer],
    ['with no prototype', Object.setPrototypeOf(bytes.slice(), null), bytes],
    ['detached', after(bytes.slice(), detach)],
    ['out of bounds', after(onResizable(bytes, length), (b) => b.buffer.resize(length))],
    ['behind a proxy', new Proxy(shorter, claimed)],
    ['with the prototype alone', Object.create(Uint8Array.prototype)],
    ['with the tag alone', { ...bytes, length, [Symbol.toStringTag]: 'Uint8Array' }],
    ['of wider elements', Object.setPrototypeOf(new Uint16Array(bytes), Uint8Array.prototype)],
  ];
}

function ofList(items) {
  const withLengths = (...lengths) =>
    new Proxy(items, {
      get: (_, key) => (key !== 'length' ? items[key] : lengths.length ? lengths.shift() : 2 ** 20),
    });
  const trapped = [...items];
  for (const key of Reflect.ownKeys(Array.prototype)) {
    if (key !== 'length') Object.defineProperty(trapped, key, { get: trap });
  }
  return [
    ['with its own methods', trapped, items],
    ['claiming to be shorter', withLengths(1), items.slice(0, 1)],
    ['changing its length', withLengths(items.length, 0), items],
    ['claiming to be longer', withLengths(items.length + 1)],
    ...[-1, 1.5, Number.NaN, '2'].map((length) => [`of length ${length}`, withLengths(length)]),
    ['with a hole', after([...items], (list) => delete list[0])],
    ['vast and sparse', Object.assign([...items], { length: 2 ** 32 - 1 })],
    ['only like an array', { ...items, length: items.length }],
  ];
}

/** As state libraries make them: whatever object is read through one comes out behind another. */
export const reactive = (value) =>
  new Proxy(value, {
    get(...args) {
      const found = Reflect.get(...args);
      return typeof found === 'object' && found ? reactive(found) : found;
    },
  });

/** Keys, points, scalars and streams. */
const ofOpaque = (value) => [
  ['behind a proxy', reactive(value), SAME],
  ['copied', Object.assign(Object.create(Object.getPrototypeOf(value)), value), SAME],
  ['with the prototype alone', Object.create(Object.getPrototypeOf(value))],
];

export function disguisesOf(value) {
  if (typeof value !== 'object') {
    return [['boxed', Object.assign(Object(value), { valueOf: trap, toString: trap })]];
  }
  const of = isBytes(value) ? ofBytes : Array.isArray(value) ? ofList : ofOpaque;
  return [['behind a revoked proxy', revoked(value)], ...(isRecord(value) ? [] : of(value))];
}
