import { describe, expect, test } from 'vitest';
import { apis, hex, list, seeded } from '../support/apis.ts';
import { ORDER, toBytes, toInteger } from '../support/model.ts';
import { plantedApi } from './planted.ts';

const P = 9767;

const flips = (bytes) =>
  list(8 * bytes.length, (bit) =>
    bytes.map((byte, i) => (i === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte)),
  );

/** The same residue, with each multiple of the order added that fits in 32 bytes. */
const scalarAliases = (bytes) =>
  list(18, (i) => toInteger(bytes) + BigInt(i + 1) * ORDER)
    .filter((value) => value < 2n ** 256n)
    .map((value) => toBytes(value, 32));

/** The same point with its spare bit set, or with p added to a coefficient that has room for it. */
function pointAliases(bytes) {
  const n = toInteger(bytes);
  const field = (at, bits) => Number(BigInt.asUintN(bits, n >> BigInt(at)));
  const plus = (at, amount) => BigInt(amount) << BigInt(at);
  const steps = [plus(255, 1), field(240, 14) + P < 2 ** 14 && plus(240, P)];
  for (let i = 0; i < 18; i++) {
    const [group, place] = [40 * Math.floor(i / 3), i % 3];
    const [low, digits] = [field(group + 11 * place, 11), field(group + 33, 7)];
    const [old, weight] = [Math.floor(digits / 5 ** place) % 5, 5 ** place];
    const raised = low + 2048 * old + P;
    const carry = weight * ((raised >> 11) - old);
    const fits = place === 2 ? digits + carry < 128 : raised >> 11 < 5;
    steps.push(fits && plus(group + 11 * place, (raised % 2048) - low) + plus(group + 33, carry));
  }
  return steps.map((step) => step && toBytes(n + step, 32));
}

function accepts(decode) {
  try {
    return decode() !== false;
  } catch (error) {
    if (/^ERR_INVALID_(POINT|SCALAR)$/.test(error.code)) return false;
    throw error;
  }
}

/** The ways of verifying that accept anything but the one true claim. */
async function forgeries({ schnorr }) {
  const { secretKey, publicKey } = schnorr.keygen(seeded('key'));
  const message = seeded('message');
  const signature = schnorr.sign(message, secretKey);
  const [c, d] = [signature.slice(0, 32), signature.slice(32)];
  const signatures = [
    ...flips(signature),
    ...scalarAliases(d).map((alias) => Uint8Array.of(...c, ...alias)),
    ...pointAliases(c)
      .filter(Boolean)
      .map((alias) => Uint8Array.of(...alias, ...d)),
  ];
  const claims = [
    {},
    ...signatures.map((signature) => ({ signature })),
    ...flips(message).map((message) => ({ message })),
    ...[...flips(publicKey), ...pointAliases(publicKey).filter(Boolean)].map((publicKey) => ({
      publicKey,
    })),
  ].map((change) => ({ signature, message, publicKey, ...change }));
  const prepared = schnorr.prepare(publicKey);
  const prepare = (key) => (key === publicKey ? prepared : schnorr.prepare(key));
  const each = (verify) =>
    Promise.all(claims.map((c) => verify(c.signature, c.message, c.publicKey)));
  const verdicts = {
    verify: await each(schnorr.verify),
    verifyAsync: await each(schnorr.verifyAsync),
    verifyMany: schnorr.verifyMany(claims),
    prepared: await each((s, m, key) => accepts(() => schnorr.verify(s, m, prepare(key)))),
    stream: await each((s, m, key) => schnorr.createVerify().update(m).verify(s, key)),
  };
  return Object.keys(verdicts).filter((way) => verdicts[way].some((holds, i) => holds !== !i));
}

/** The decoders that accept a second encoding. */
function laxDecoders({ ecdh, schnorr, Point, Scalar }) {
  const pairs = ecdh.keygenMany(list(200, (i) => seeded(i)));
  const aliases = pairs.map(({ publicKey }) => pointAliases(publicKey));
  // Every coefficient has been tried.
  expect(list(20, (i) => aliases.some((of) => of[i]))).not.toContain(false);
  const zero = Point.ZERO.toBytes();
  const points = [...aliases.flat(), ...pointAliases(Point.BASE.toBytes()), ...flips(zero)].filter(
    Boolean,
  );
  const scalars = [0n, 1n, ORDER - 1n, toInteger(seeded('k', 31))].flatMap((k) =>
    scalarAliases(toBytes(k, 32)),
  );
  const [{ secretKey, publicKey }] = pairs;
  const any = (candidates, decode) => candidates.some((bytes) => accepts(() => decode(bytes)));
  const same = (bytes) => hex(Point.fromBytes(bytes).toBytes()) === hex(bytes);
  const lax = {
    'Point.fromBytes':
      any(points, (bytes) => Point.fromBytes(bytes, { allowZero: true })) ||
      any(flips(publicKey), (bytes) => !same(bytes)),
    isValidPublicKey: any(points, ecdh.isValidPublicKey),
    prepare: any(points, schnorr.prepare),
    getSharedSecret: any(points, (bytes) => ecdh.getSharedSecret(secretKey, bytes)),
    deriveKeys: ecdh.deriveKeys(secretKey, points).some(Boolean),
    'Scalar.fromBytes': any(scalars, Scalar.fromBytes),
  };
  return Object.keys(lax).filter((name) => lax[name]);
}

describe.each(apis)('on %s', (_, api) => {
  test('no changed bit or second encoding of a signature, key or message verifies', async () => {
    expect(await forgeries(api)).toEqual([]);
  });

  test('no second encoding of a point or scalar is accepted', () => {
    expect(laxDecoders(api)).toEqual([]);
  });
});

describe('a planted fault is caught', () => {
  const masked = (bytes, at) => `${bytes}.map((byte, i) => (i === ${at} ? byte & 127 : byte))`;

  test('a signature whose top bit is ignored', async () => {
    const wrong = `return { signature: ${masked('signature', 63)},`;
    const api = await plantedApi(['schemes/signature-scheme.ts', 'return { signature,', wrong]);
    expect(await forgeries(api)).toHaveLength(5);
  });

  test.each([
    ['Point.fromBytes', 'curves/curve9767/point.ts', "readExactly(bytes, 32, 'bytes')"],
    [
      'Scalar.fromBytes',
      'curves/curve9767/scalar.ts',
      "readExactly(bytes, ELEMENT_BYTES, 'bytes')",
    ],
  ])('%s', async (name, file, right) => {
    const wrong =
      file === 'curves/curve9767/point.ts'
        ? masked(right, 31)
        : `Scalar.reduce(${right}).toBytes()`;
    expect(laxDecoders(await plantedApi([file, right, wrong]))).toEqual([name]);
  });
});
