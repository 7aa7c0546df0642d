/**
 * Hamburg's curve from docs/formats.md, in BigInts: the chord-and-tangent law on the Montgomery
 * curve, and orders found by multiplying. It shares no formula with the core.
 */
import { createHash } from 'node:crypto';
import { divide, isSquare, mod, modPow } from '../../native/gen/prime/numbers.ts';
import { fromLittle, toLittle } from './curves.ts';

export const p = 2n ** 252n - 2n ** 232n - 1n;
export const q = (p - 48305947151610022181991269137732172107n) / 4n;
const A = 2n + divide(4n * 1107n, 2n ** 64n, p);

function inverse(x) {
  let [a, b, s, t] = [mod(x, p), p, 1n, 0n];
  while (b) [a, b, s, t] = [b, a % b, t, s - (a / b) * t];
  return s;
}

/** The identity is null. */
export function add(a, b) {
  if (!a || !b) return a ?? b;
  if (a.u === b.u && mod(a.v + b.v, p) === 0n) return null;
  const slope =
    a.u === b.u
      ? (3n * a.u * a.u + 2n * A * a.u + 1n) * inverse(2n * a.v)
      : (b.v - a.v) * inverse(b.u - a.u);
  const u = mod(slope * slope - A - a.u - b.u, p);
  return { u, v: mod(slope * (a.u - u) - a.v, p) };
}

export const multiply = (k, point) =>
  [...k.toString(2)].reduce((sum, bit) => add(add(sum, sum), bit === '1' ? point : null), null);

/** The root of x whose Legendre symbol is that of `like`. */
const root = (x, like) => mod(modPow(x, (p + 1n) / 4n, p) * (isSquare(like, p) ? 1n : -1n), p);

export const compress = (point) => toLittle(point ? root(inverse(point.u), point.v) : 0n, 32);

/** A finite point of any order, or undefined. */
export function decompress(bytes) {
  const tau = fromLittle(bytes);
  if (tau === 0n || tau >= p) return undefined;
  const u = mod(inverse(tau * tau), p);
  const square = mod(u * u * u + A * u * u + u, p);
  return isSquare(square, p) ? { u, v: root(square, tau) } : undefined;
}

export function publicPoint(bytes) {
  const point = decompress(bytes);
  return point && !multiply(q, point) ? point : undefined;
}

export const BASE = decompress(toLittle(4n, 32));
export const ORDER_TWO = { u: 0n, v: 0n };

const hash = (domain, outputLength, ...parts) =>
  Uint8Array.from(
    createHash('shake256', { outputLength })
      .update(`curve9767-hamburg-${domain}:`)
      .update(Buffer.concat(parts))
      .digest(),
  );
const scalarOf = (bytes) => fromLittle(bytes.subarray(0, 64)) % q || 1n;

export function secretsOf(use, seed) {
  const stream = hash(`${use}-key`, 96, seed);
  return { a: scalarOf(stream), unreduced: stream.subarray(0, 64), nonceKey: stream.subarray(64) };
}

export function keyOf(use, seed) {
  const secrets = secretsOf(use, seed);
  return { ...secrets, publicKey: compress(multiply(secrets.a, BASE)) };
}

export function sharedSecret({ a, publicKey }, peer, length = 32) {
  const keys = fromLittle(peer) < fromLittle(publicKey) ? [peer, publicKey] : [publicKey, peer];
  return hash('ecdh', length, compress(multiply(a, publicPoint(peer))), ...keys);
}

export const challenge = (publicKey, R, message) =>
  scalarOf(hash('challenge', 64, publicKey, R, hash('message', 64, message)));

export const signatureOf = (R, t) => Uint8Array.from([...R, ...toLittle(t, 32)]);

export const nonceOf = (nonceKey, message, entropy) =>
  scalarOf(hash('nonce', 64, nonceKey, hash('message', 64, message), entropy));

export function sign({ a, nonceKey, publicKey }, message, entropy = new Uint8Array()) {
  const r = nonceOf(nonceKey, message, entropy);
  const R = compress(multiply(r, BASE));
  return signatureOf(R, (r + challenge(publicKey, R, message) * a) % q);
}

export function verify(signature, message, publicKey) {
  const [R, t] = [signature.subarray(0, 32), fromLittle(signature.subarray(32))];
  const [key, commitment] = [publicPoint(publicKey), publicPoint(R)];
  if (!key || !commitment || t >= q) return false;
  const right = add(commitment, multiply(challenge(publicKey, R, message), key));
  const left = multiply(t, BASE);
  return left?.u === right?.u && left?.v === right?.v;
}
