/** Signatures that only a signer who breaks RFC 8032's rules can make, built on noble's points. */
import { createHash } from 'node:crypto';
import { ed25519 } from '@noble/curves/ed25519.js';
import { fromLittle, seeded, toLittle } from '../../support/curves.ts';

const { Point } = ed25519;
export const { n: ORDER, p: P } = Point.CURVE();

const scalarOf = (label) => fromLittle(seeded(label, 40)) % ORDER;
const times = (point, k) => point.multiplyUnsafe(k % ORDER);
export const encodingOf = (y, sign = 0) => toLittle(y + (BigInt(sign) << 255n), 32);

/** The multiples of a point of order 8. */
export const TORSION = (() => {
  for (let y = 2n; ; y++) {
    try {
      const point = Point.fromBytes(encodingOf(y));
      const small = times(point, ORDER - 1n).add(point);
      if (small.double().double().is0()) continue;
      return Array.from({ length: 8 }, (_, i) => times(small, BigInt(i)));
    } catch {
      // No point has this y.
    }
  }
})();

const challenge = (...parts) =>
  fromLittle(createHash('sha512').update(Buffer.concat(parts)).digest()) % ORDER;

/**
 * A = a B + TORSION[keyPart], and likewise R. Either may be given other bytes. The equation without
 * the cofactor holds or fails as `plainHolds` asks, by the choice of message.
 */
function crafted(label, options) {
  const { a = scalarOf(label), r = scalarOf(`${label} r`), keyPart = 0, noncePart = 0 } = options;
  const publicKey = options.key ?? times(Point.BASE, a).add(TORSION[keyPart]).toBytes();
  const commitment = options.commitment ?? times(Point.BASE, r).add(TORSION[noncePart]).toBytes();
  for (let i = 0; ; i++) {
    const message = seeded(`${label} ${i}`, 20);
    const e = challenge(commitment, publicKey, message);
    const plainHolds = (e * BigInt(keyPart) + BigInt(noncePart)) % 8n === 0n;
    if (plainHolds !== (options.plainHolds ?? plainHolds)) continue;
    const s = ((r + e * a) % ORDER) + (options.more ?? 0n);
    return { signature: Uint8Array.of(...commitment, ...toLittle(s, 32)), message, publicKey };
  }
}

/** Each with the verdicts of this library, libsodium, node:crypto, openssl and noble, as docs/ed25519.md has them. */
export const KINDS = Object.entries({
  honest: [{}, '11111'],
  'S plus the order': [{ more: ORDER }, '00000'],
  'a key of mixed order, and the plain equation holds': [{ keyPart: 3, plainHolds: true }, '11111'],
  'a key of mixed order, and it fails': [{ keyPart: 1, plainHolds: false }, '10001'],
  'an R of mixed order': [{ noncePart: 5 }, '10001'],
  'an R of small order': [{ r: 0n, keyPart: 1, noncePart: 2, plainHolds: true }, '10011'],
  'an R that is the identity': [{ r: 0n }, '10011'],
  'a key of small order': [{ a: 0n, keyPart: 1, plainHolds: true }, '00011'],
  'a key that is the identity': [{ a: 0n }, '00011'],
  'an R with y above p': [{ r: 0n, commitment: encodingOf(P + 1n) }, '00001'],
  'an R with a negative zero': [{ r: 0n, commitment: encodingOf(1n, 1) }, '00001'],
  'a key with y above p': [{ a: 0n, key: encodingOf(P + 1n) }, '00011'],
}).map(([title, [options, verdicts]]) => ({ title, verdicts, ...crafted(title, options) }));

/** Every part of small order in both points, each whole and with one fault. */
export const MIXED = TORSION.flatMap((_, keyPart) =>
  TORSION.flatMap((_, noncePart) => {
    const label = `${keyPart} ${noncePart}`;
    return [
      { valid: true, ...crafted(label, { keyPart, noncePart }) },
      { valid: true, ...crafted(label, { keyPart, noncePart, r: 0n }) },
      { valid: false, ...crafted(label, { keyPart, noncePart, a: 0n }) },
      { valid: false, ...crafted(label, { keyPart, noncePart, more: 1n }) },
    ];
  }),
);
