/** The reference implementation's own test file, which is not ours to ship. */
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { apis, bytes, hex, text } from '../../support/apis.ts';
import { loadWrappers } from '../../support/internal.ts';
import { build, compilers, run } from '../../support/native/build.ts';
import { curve9767 as core } from '../../support/native/cores.ts';
import { describeWith } from '../../support/needs.ts';

const PATH = '../shared/vectors/pornin-test-vectors.txt';

/** The rows of one section, `size` lines each. */
function section(title, size, count) {
  const found = readFileSync(PATH, 'utf8')
    .split(/^# =+\n/m)
    .find((part) => part.startsWith(`# ${title}`));
  const lines = found.split('\n').filter((line) => line.trim() && !line.startsWith('#'));
  const rows = Array.from({ length: lines.length / size }, (_, i) =>
    lines.slice(i * size, (i + 1) * size),
  );
  expect(lines.length).toBe(size * count);
  return rows;
}

const needs = { [`pornin/curve9767's test-vectors.txt at ${PATH}`]: existsSync(PATH) };

describeWith(needs, "the reference's test file", () => {
  describeWith(compilers.gcc.needs, 'in C', () => {
    test("MapToField and Icart's map", async () => {
      const rows = [...section('Map to base', 2, 22), ...section("Icart's map", 2, 21)];
      const sources = core.sources.filter((file) => /\/(base_table|run|choice)\.c$/.test(file));
      const program = await build('test/api/curve9767/maps.c', { compiler: 'gcc', sources });
      const printed = await run(program, { INPUTS: rows.map(([input]) => `${input} `).join('') });
      // The file writes the neutral with its top bit set, unlike the reference's encoder.
      const expected = rows.map(([, output]) => output.replace(/^(f{62})ff$/, '$17f'));
      expect(printed.trim().split('\n')).toEqual(expected);
    });
  });

  describe.each(apis)('on %s', (name, api) => {
    const { Point, Scalar, ecdh, schnorr } = api;
    const base = (k) => Point.BASE.multiply(Scalar.fromBytes(bytes(k)));
    const native = loadWrappers(name);

    test('scalars', () => {
      for (const [b1, a1, b2, ...rest] of section('Scalar tests', 8, 20)) {
        const [a, b] = [Scalar.reduce(bytes(b1)), Scalar.reduce(bytes(b2))];
        const results = [a, b, a.add(b), a.subtract(b), a.negate(), a.multiply(b)];
        expect(results.map((s) => hex(s.toBytes()))).toEqual([a1, ...rest]);
      }
    });

    test('decoding', () => {
      for (const [line] of section('Encode/decode', 1, 131)) {
        const [digits, valid] = line.split(' ');
        if (valid === '1') expect(Point.fromHex(digits).toHex()).toBe(digits);
        else expect(() => Point.fromHex(digits)).toThrow('must encode a point');
      }
    });

    test('the group law', () => {
      for (const [k1, k2, ...points] of section('Basic curve', 8, 20)) {
        const [P, Q] = [base(k1), base(k2)];
        expect(
          [P, Q, P.double(), Q.double(), P.add(Q), P.subtract(Q)].map((r) => r.toHex()),
        ).toEqual(points);
      }
    });

    test('hash-to-curve', () => {
      for (const [message, point] of section('Hash-to-curve', 2, 20)) {
        expect(api.hashToCurveRaw(text(JSON.parse(message))).toHex()).toBe(point);
      }
    });

    test('ECDH', () => {
      for (const [seed, s, Q, peer, secret, invalid, substitute] of section('ECDH', 7, 20)) {
        const { secretKey, publicKey } = ecdh.keygen(bytes(seed));
        expect([
          hex(publicKey),
          hex(native.expandSeed.call({ seed: bytes(seed) }).slice(0, 32)),
        ]).toEqual([Q, s]);
        expect(hex(ecdh.getSharedSecret(secretKey, bytes(peer)))).toBe(secret);
        expect(
          hex(ecdh.getSharedSecret(secretKey, bytes(invalid), { implicitRejection: true })),
        ).toBe(substitute);
      }
    });

    test('signatures', () => {
      for (const [seed, s, t, Q, message, signature] of section('Signature', 6, 20)) {
        expect(hex(native.keygen.call({ secret: bytes(seed) }))).toBe(s + t + Q);
        expect(hex(schnorr.sign(text(message), schnorr.keygen(bytes(seed)).secretKey))).toBe(
          signature,
        );
        expect(schnorr.verify(bytes(signature), text(message), bytes(Q))).toBe(true);
      }
    });

    test('10,000 Monte-Carlo steps', () => {
      let Q = Point.BASE.double();
      for (const [expected] of section('Monte-Carlo', 1, 10)) {
        for (let i = 0; i < 1000; i++) Q = Q.multiply(Scalar.reduce(Q.toBytes()));
        expect(Q.toHex()).toBe(expected);
      }
    });
  });
});
