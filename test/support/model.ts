/** Curve9767 in BigInt, straight from docs/formats.md. Slow, and shares nothing with the library. */
import { createHash } from 'node:crypto';

export const ORDER = 6389436622109970582043832278503799542449455630003248488928817956373993578097n;
const p = 9767;
const q = 9767n ** 19n;

const mod = (x) => ((x % p) + p) % p;
const monomial = (k, i) => Array.from({ length: 19 }, (_, j) => (j === i ? mod(k) : 0));
const add = (a, b) => a.map((x, i) => mod(x + b[i]));
const times = (k, a) => a.map((x) => mod(k * x));
const sub = (a, b) => add(a, times(-1, b));
const isZero = (a) => a.every((x) => x === 0);
const same = (a, b) => isZero(sub(a, b));

function mul(a, b) {
  const c = new Array(19).fill(0);
  for (let i = 0; i < 19; i++) {
    for (let j = 0; j < 19; j++) c[(i + j) % 19] += a[i] * b[j] * (i + j < 19 ? 1 : 2);
  }
  return c.map(mod);
}

function power(a, exponent) {
  let result = monomial(1, 0);
  for (const bit of exponent.toString(2)) {
    result = mul(result, result);
    if (bit === '1') result = mul(result, a);
  }
  return result;
}

const divide = (a, b) => mul(a, power(b, q - 2n));
const B = monomial(2048, 9);

export const toInteger = (bytes) => bytes.reduceRight((sum, byte) => sum * 256n + BigInt(byte), 0n);
export const toBytes = (n, length) =>
  Uint8Array.from({ length }, (_, i) => Number((n >> BigInt(8 * i)) & 255n));

/** A point is [X, Y, Z] for (X/Z, Y/Z). */
export const ZERO = [monomial(0, 0), monomial(1, 0), monomial(0, 0)];
export const BASE = [monomial(0, 0), monomial(32, 14), monomial(1, 0)];

export function sum(P, Q) {
  if (isZero(P[2])) return Q;
  if (isZero(Q[2])) return P;
  const [x1, y1, x2, y2, z] = [
    mul(P[0], Q[2]),
    mul(P[1], Q[2]),
    mul(Q[0], P[2]),
    mul(Q[1], P[2]),
    mul(P[2], Q[2]),
  ];
  if (same(x1, x2) && !same(y1, y2)) return ZERO;
  const [rise, run] = same(x1, x2)
    ? [times(3, sub(mul(x1, x1), mul(z, z))), times(2, mul(y1, z))]
    : [sub(y2, y1), sub(x2, x1)];
  const square = mul(run, run);
  const x = sub(mul(mul(rise, rise), z), mul(add(x1, x2), square)); // over z run^2
  const y = sub(mul(rise, sub(mul(x1, square), x)), mul(mul(y1, square), run));
  return [mul(x, run), y, mul(mul(z, square), run)];
}

export function multiply(P, k) {
  let result = ZERO;
  for (const bit of k.toString(2)) {
    result = sum(result, result);
    if (bit === '1') result = sum(result, P);
  }
  return result;
}

function encodeElement(u) {
  let n = BigInt(u[18]) << 240n;
  for (let g = 0; g < 6; g++) {
    const [a, b, c] = u.slice(3 * g);
    const digits = (a >> 11) + 5 * (b >> 11) + 25 * (c >> 11);
    n |=
      BigInt((a % 2048) + (b % 2048) * 2 ** 11 + (c % 2048) * 2 ** 22 + digits * 2 ** 33) <<
      BigInt(40 * g);
  }
  return toBytes(n, 32);
}

const signOf = (u) => (u.findLast((x) => x !== 0) >= 4884 ? 0x40 : 0);

export function encode([X, Y, Z]) {
  if (isZero(Z)) return toBytes(2n ** 255n - 1n, 32);
  const bytes = encodeElement(divide(X, Z));
  bytes[31] |= signOf(divide(Y, Z));
  return bytes;
}

/** Undefined for bytes that encode no point. */
export function decode(bytes) {
  const x = [];
  for (let g = 0; g < 6; g++) {
    const group = toInteger(bytes.slice(5 * g, 5 * g + 5));
    const H = Number(group >> 33n);
    const tops = [H % 5, Math.floor(H / 5) % 5, Math.floor(H / 25)];
    x.push(...tops.map((top, i) => Number((group >> BigInt(11 * i)) % 2048n) + 2048 * top));
  }
  x.push(bytes[30] + 256 * (bytes[31] % 64));
  if (bytes[31] & 0x80 || x.some((c) => c >= p)) return undefined;
  const square = add(sub(power(x, 3n), times(3, x)), B);
  const y = power(square, (q + 1n) / 4n);
  if (!same(mul(y, y), square)) return undefined;
  return [x, signOf(y) === (bytes[31] & 0x40) ? y : times(-1, y), monomial(1, 0)];
}

const join = (parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
export const xof = (length, ...parts) =>
  Uint8Array.from(createHash('shake256', { outputLength: length }).update(join(parts)).digest());
const reduce = (bytes) => toInteger(bytes) % ORDER;

function icart(bytes) {
  const u = Array.from({ length: 19 }, (_, i) =>
    Number((toInteger(bytes) / 9767n ** BigInt(i)) % 9767n),
  );
  const v = divide(sub(monomial(-9, 0), power(u, 4n)), times(6, u));
  const cube = sub(sub(mul(v, v), B), divide(power(u, 6n), monomial(27, 0)));
  const x = add(power(cube, (2n * q - 1n) / 3n), divide(mul(u, u), monomial(3, 0)));
  return [x, add(mul(u, x), v), monomial(1, 0)];
}

function expand(message, tag, length) {
  const short = tag.length > 255 ? xof(32, 'H2C-OVERSIZE-DST-', tag) : tag;
  return xof(length, message, [0, length], short, [short.length]);
}

export function hashToCurve(message, tag) {
  const w = expand(message, tag, 96);
  return sum(icart(w.slice(0, 48)), icart(w.slice(48)));
}

export const hashToScalar = (message, tag) => reduce(expand(message, tag, 64));

export function keygen(seed) {
  const w = xof(96, 'curve9767-keygen:', seed);
  const s = reduce(w.slice(0, 64)) || 1n;
  return { s, t: w.slice(64), publicKey: encode(multiply(BASE, s)) };
}

export function deriveKey(key, peer, info, length) {
  const [X, , Z] = multiply(decode(peer), key.s);
  const both = [key.publicKey, peer].sort(Buffer.compare);
  return xof(
    length,
    'curve9767-derive:',
    encodeElement(divide(X, Z)),
    ...both,
    toBytes(BigInt(length), 8),
    info,
  );
}

/** `extra` hedges the nonce, and `nonce` replaces it. */
export function sign(message, key, { extra, nonce } = {}) {
  const M = join(['2.16.840.1.101.3.4.2.8:', createHash('sha3-256').update(message).digest()]);
  const input = extra
    ? ['curve9767-sign-kh:', key.t, key.publicKey, toBytes(BigInt(extra.length), 8), extra]
    : ['curve9767-sign-k:', key.t];
  const k = nonce ?? (reduce(xof(64, ...input, M)) || 1n);
  const c = encode(multiply(BASE, k));
  const e = reduce(xof(64, 'curve9767-sign-e:', c, key.publicKey, M));
  return Uint8Array.from([...c, ...toBytes((k + e * key.s) % ORDER, 32)]);
}

export const exportKey = (kind, seed) =>
  `curve9767-${kind}-secret1-${join([seed, xof(4, `curve9767-${kind}-secret1-`, seed)]).toString('hex')}`;
