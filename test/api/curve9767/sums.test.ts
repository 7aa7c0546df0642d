/** Batches that one equation checks, and long sums. */
import { describe, expect, test } from 'vitest';
import { apis, list, NOT_A_POINT, seeded } from '../../support/apis.ts';
import { ORDER, sign, toBytes, toInteger } from '../../support/model.ts';

/** The same item, with `by` added to its signature's scalar. */
function shifted(item, by) {
  const d = (toInteger(item.signature.slice(32)) + ORDER + by) % ORDER;
  return { ...item, signature: Uint8Array.of(...item.signature.slice(0, 32), ...toBytes(d, 32)) };
}

describe.each(apis)('sums on %s', (name, { schnorr, Point, Scalar }) => {
  const hasLanes = !/portable|scalar/.test(name);
  const most = hasLanes ? 1100 : 100;
  const signers = schnorr.keygenMany(list(most, (i) => seeded(i)));
  const messages = list(most, (i) => seeded(`message ${i}`));

  function signedBy(signerOf) {
    const pairs = messages.map((_, i) => signers[signerOf(i)]);
    const keys = pairs.map((pair) => pair.secretKey);
    return schnorr
      .signMany(messages, keys)
      .map((signature, i) => ({ signature, message: messages[i], publicKey: pairs[i].publicKey }));
  }

  /** `changes` gives the items to replace, each by a bad one. */
  async function expectFound(good, changes) {
    const items = good.map((item, i) => changes[i]?.(item) ?? item);
    const expected = items.map((_, i) => !changes[i]);
    expect(schnorr.verifyMany(items)).toEqual(expected);
    const later = items.map((s) => schnorr.verifyAsync(s.signature, s.message, s.publicKey));
    expect(await Promise.all(later)).toEqual(expected);
  }

  describe.each([
    ['many signers', (i) => i],
    ['one signer', () => 0],
    ['a few signers', (i) => (i * i) % 7],
  ])('of %s', (_, signerOf) => {
    const good = signedBy(signerOf);

    test('find errors that cancel under equal weights', async () => {
      const [up, down] = [(item) => shifted(item, 5n), (item) => shifted(item, -5n)];
      await expectFound(good, { 0: up, 1: down });
      await expectFound(good.slice(0, 90), { 17: up, 89: down });
      const swapped = (other) => (item) => ({
        ...item,
        signature: Uint8Array.of(
          ...item.signature.slice(0, 32),
          ...good[other].signature.slice(32),
        ),
      });
      await expectFound(good.slice(0, 90), { 40: swapped(41), 41: swapped(40) });
    });

    test('refuse what is not well formed, among items that are all good', async () => {
      const withPart = (part, at) => (item) => {
        const signature = item.signature.slice();
        signature.set(part(item), at);
        return { ...item, signature };
      };
      await expectFound(good.slice(0, 100), {
        0: () => ({ ...good[0], publicKey: NOT_A_POINT }),
        9: () => ({ ...good[9], publicKey: NOT_A_POINT }),
        30: withPart(() => NOT_A_POINT, 0),
        31: withPart(() => Point.ZERO.toBytes(), 0),
        64: withPart((item) => toBytes(toInteger(item.signature.slice(32)) + ORDER, 32), 32),
        99: (item) => ({ ...item, publicKey: Point.ZERO.toBytes() }),
      });
    });
  });

  test('refuse a key of zeros, under which anyone could sign', async () => {
    const message = messages[5];
    const forged = { message, publicKey: new Uint8Array(32) };
    forged.signature = sign(message, { s: 1n, t: seeded('t'), publicKey: forged.publicKey });
    await expectFound(signedBy((i) => i).slice(0, 100), { 5: () => forged });
  });

  test('take one signature many times, and with its point negated', async () => {
    const [item] = signedBy(() => 0);
    const negated = item.signature.slice();
    negated[31] ^= 0x40;
    const good = list(100, () => item);
    await expectFound(good, {});
    await expectFound(good, { 50: () => ({ ...item, signature: negated }) });
  });

  test('keep keys apart that start with the same bytes', async () => {
    const good = signedBy(() => 0).slice(0, 100);
    const alike = (i) => (item) => ({
      ...item,
      publicKey: item.publicKey.with(20, item.publicKey[20] ^ i),
    });
    await expectFound(good, Object.fromEntries(list(12, (i) => [3 * i, alike(1 + (i % 6))])));
  });

  test('msmVartime, on more terms than the exchange buffer holds', () => {
    const count = hasLanes ? 2 ** 17 + 50 : 4000;
    const points = list(61, (i) => Point.BASE.multiply(BigInt(i * i * i)));
    const values = list(997, (i) => toInteger(seeded(i)) % (i % 9 ? ORDER : 2n ** BigInt(i % 250)));
    const scalars = values.map((value) => Scalar.fromBigInt(value));
    let total = 0n;
    for (let i = 0; i < count; i++) total += BigInt((i % 61) ** 3) * values[i % 997];
    const sum = Point.msmVartime(
      list(count, (i) => points[i % 61]),
      list(count, (i) => scalars[i % 997]),
    );
    expect(sum.toHex()).toBe(Point.BASE.multiply(total % ORDER).toHex());
  });
});
