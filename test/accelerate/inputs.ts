/** Seeded and crafted inputs for transcript.ts. `scale` multiplies the number of random ones. */
import { ED25519_TORSION_SUBGROUP, ed25519 } from '@noble/curves/ed25519.js';
import { p256, p384, p521 } from '@noble/curves/nist.js';
import * as fc from 'fast-check';
import { encodingOf, KINDS, MIXED, ORDER, P } from '../api/curves/ed25519-cases.ts';
import { fromLittle, toLittle } from '../support/curves.ts';

const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 9767, numRuns });
const arbitraryBytes = (length) =>
  fc.noBias(fc.uint8Array({ minLength: length, maxLength: length }));
const fill = (length, value) => new Uint8Array(length).fill(value);

async function createEd25519Inputs(scale) {
  const messages = fc.noBias(fc.uint8Array({ maxLength: 5000, size: 'max' }));
  const signing = [
    [fill(0, 0), fill(32, 0)],
    [fill(3000, 1), fill(32, 0xff)],
    ...(await sample(fc.tuple(messages, arbitraryBytes(32)), 2 * scale)),
  ];
  const flips = await sample(
    fc.noBias(fc.tuple(fc.nat(63), fc.nat(31), fc.nat(7))),
    signing.length,
  );
  const verifying = signing.flatMap(([message, seed], index) => {
    const [signature, publicKey] = [ed25519.sign(message, seed), ed25519.getPublicKey(seed)];
    const [signatureOffset, keyOffset, bit] = flips[index];
    const flipBit = (bytes, offset) => bytes.with(offset, bytes[offset] ^ (1 << bit));
    return [
      [signature, message, publicKey],
      [signature, Uint8Array.of(...message, 0), publicKey],
      [flipBit(signature, signatureOffset), message, publicKey],
      [signature, message, flipBit(publicKey, keyOffset)],
    ];
  });

  // A valid signature with each part replaced by a boundary value, for a short and a long message.
  const points = [0n, 1n, 2n, 3n, P - 1n, P, P + 1n, P + 3n].flatMap((y) =>
    [0, 1].map((sign) => encodingOf(y, sign)),
  );
  for (const [signature, message, publicKey] of [verifying[0], verifying[4]].slice(0, scale)) {
    const [commitment, response] = [signature.slice(0, 32), signature.slice(32)];
    const s = fromLittle(response);
    for (const value of [0n, ORDER - 1n, ORDER, s + ORDER, s + 14n * ORDER, 2n ** 256n - 1n])
      verifying.push([Uint8Array.of(...commitment, ...toLittle(value, 32)), message, publicKey]);
    for (const point of scale > 1 ? points : points.slice(2, 6)) {
      verifying.push([Uint8Array.of(...point, ...response), message, publicKey]);
      verifying.push([signature, message, point]);
    }
  }
  const mixed = MIXED.filter((_, index) => index % (scale > 10 ? 1 : scale > 1 ? 9 : 61) === 0);
  for (const { signature, message, publicKey } of [...KINDS, ...mixed])
    verifying.push([signature, message, publicKey]);
  return { signing, verifying };
}

async function createMontgomeryInputs(length, prime, scale) {
  const random = await sample(fc.tuple(arbitraryBytes(length), arbitraryBytes(length)), scale + 1);
  const [[scalar, peer]] = random;
  const boundaries = [0n, 1n, prime - 1n, prime, prime + 9n].map((u) => toLittle(u, length));
  const lowOrder = ED25519_TORSION_SUBGROUP.filter((_, index) => index % 2).map((hex) =>
    ed25519.utils.toMontgomery(Uint8Array.fromHex(hex)),
  );
  const peers = [...boundaries, fill(length, 0xff), peer.with(-1, 0x80)];
  if (length === 32) peers.push(...lowOrder);
  // Four times the order of X448's subgroup is a clamped scalar, whose products are zero.
  const order448 =
    2n ** 446n - 13818066809895115352007386748515426880336692474882178609894547503885n;
  const scalars = [fill(length, 0), fill(length, 0xff)];
  if (length === 56) scalars.push(toLittle(4n * order448, length));
  return [...random, ...scalars.map((k) => [k, peer]), ...peers.map((u) => [scalar, u])];
}

async function createNistInputs({ Point, getPublicKey, lengths, utils }, scale) {
  const encodeScalar = (value) => toLittle(value, lengths.secretKey).reverse();
  const [scalar, ...others] = (await sample(arbitraryBytes(lengths.seed), scale + 1)).map((seed) =>
    utils.randomSecretKey(seed),
  );
  const [compressed, uncompressed] = [true, false].map((flag) => getPublicKey(others[0], flag));
  const { ORDER: order } = Point.Fn;
  const scalars = [0n, 1n, order - 1n, order, order + 1n].map(encodeScalar);
  const zeroX = Point.fromBytes(Uint8Array.of(2, ...encodeScalar(0n)));
  const unreducedX = Uint8Array.of(2, ...encodeScalar(Point.Fp.ORDER));
  const peers = [
    uncompressed,
    uncompressed.with(-1, uncompressed.at(-1) ^ 1),
    ...[0, 2, 6].map((prefix) => uncompressed.with(0, prefix)),
    ...[0, 4, compressed[0] ^ 1].map((prefix) => compressed.with(0, prefix)),
    ...[0n, 1n].map((x) => Uint8Array.of(2, ...encodeScalar(x))),
    unreducedX,
    // Its product with `scalar` has x = 0.
    zeroX.multiply(Point.Fn.inv(Point.Fn.fromBytes(scalar))).toBytes(),
    zeroX.toBytes(false),
    Uint8Array.of(0),
  ];
  return [
    ...[scalar, ...others, ...scalars, fill(scalar.length, 0xff)].map((k) => [k, compressed]),
    ...peers.map((point) => [scalar, point]),
  ];
}

export const createInputs = async (scale) => ({
  scale,
  ed25519: await createEd25519Inputs(scale),
  x25519: await createMontgomeryInputs(32, P, scale),
  x448: await createMontgomeryInputs(56, 2n ** 448n - 2n ** 224n - 1n, scale),
  p256: await createNistInputs(p256, scale),
  p384: await createNistInputs(p384, 1),
  p521: await createNistInputs(p521, 1),
});
