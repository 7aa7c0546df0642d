import { createPrivateKey, createPublicKey, diffieHellman } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { curves } from '../../../native/gen/prime/curves.ts';
import { bytes, expectCode, hex, keysOf } from '../../support/apis.ts';
import { copiesOf, seeded, toLittle } from '../../support/curves.ts';
import vectors from '../../vectors/prime-curves.json';

const RFC_7748 = {
  x25519: {
    once: '422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079',
    thousand: '684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51',
    alice: '77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a',
    bob: '5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb',
    shared: '4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742',
    cases: [
      [
        '4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d',
        'e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493',
        '95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957',
      ],
    ],
  },
  x448: {
    once: '3f482c8a9f19b01e6c46ee9711d9dc14fd4bf67af30765c2ae2b846a4d23a8cd0db897086239492caf350b51f833868b9bc2b3bca9cf4113',
    thousand:
      'aa3b4749d55b9daf1e5b00288826c467274ce3ebbdd5c17b975e09d4af6c67cf10d087202db88286e2b79fceea3ec353ef54faa26e219f38',
    alice:
      '9a8f4925d1519f5775cf46b04b5800d4ee9ee8bae8bc5565d498c28dd9c9baf574a9419744897391006382a6f127ab1d9ac2d8c0a598726b',
    bob: '1c306a7ac2a0e2e0990b294470cba339e6453772b075811d8fad0d1d6927c120bb5ee8972b0d3e21374c9c921b09d1b0366f10b65173992d',
    shared:
      '07fff4181ac6cc95ec1c16a94a0f74d12da232ce40a77552281d282bb60c0b56fd2464c335543936521c24403085d59a449a5037514a879d',
    cases: [
      [
        '203d494428b8399352665ddca42f9de8fef600908e0d461cb021f8c538345dd77c3e4806e25f46d3315c44e0a5b4371282dd2c8d5be3095f',
        '0fbcc2f993cd56d3305b0b7d9e55d4c1a8fb5dbb52f8e9a1e9b6201b165d015894e56c4d3570bee52fe205e28a78b91cdfbde71ce8d157db',
        '884a02576239ff7a2f2f63b2db6a9ff37047ac13568e1e30fe63c4a7ad1b3ee3a5700df34321d62077e63633c575c1c954514e99da7c179d',
      ],
    ],
  },
};

const isZero = (digits) => !/[^0]/.test(digits);

/** What comes before the secret: RFC 8410, section 7. */
const PKCS8 = {
  x25519: '302e020100300506032b656e04220420',
  x448: '3046020100300506032b656f043a0438',
};

/** Null where node:crypto refuses, as it does an all-zero result. */
function nodeSharedSecret(name, scalar, u) {
  const text = (data) => Buffer.from(data).toString('base64url');
  const jwk = { kty: 'OKP', crv: name.toUpperCase(), x: text(u) };
  const key = Buffer.concat([bytes(PKCS8[name]), scalar]);
  const privateKey = createPrivateKey({ format: 'der', type: 'pkcs8', key });
  const publicKey = createPublicKey({ format: 'jwk', key: jwk });
  try {
    return hex(diffieHellman({ privateKey, publicKey }));
  } catch (error) {
    expect(error.code).toBe('ERR_OSSL_FAILED_DURING_DERIVATION');
    return null;
  }
}

describe.each(copiesOf('montgomery'))('the Montgomery curves on %s', (backend, api) => {
  describe.each(Object.entries(vectors.montgomery))(
    '%s',
    (name, { bytes: size, base, cases: all }) => {
      const curve = api[name];
      const cases = all.filter(({ u, out }) => u !== base || !isZero(out));
      const key = (label) => curve.keygen(seeded(`${name} ${label}`, size));

      test("PARI/GP's outputs, singly and in lanes", () => {
        expect(curve.backend().name).toBe(backend);
        for (const { scalar, u, out, note } of all) {
          expect(hex(curve.scalarMult(bytes(scalar), bytes(u))), note).toBe(out);
        }
        for (const { scalar, u, out, note } of cases) {
          const { secretKey, publicKey } = keysOf(curve, name, bytes(scalar));
          if (u === base) expect(hex(publicKey), note).toBe(out);
          const exchange = () => hex(curve.getSharedSecret(secretKey, bytes(u)));
          if (isZero(out)) expectCode(exchange, 'ERR_INVALID_POINT', 'low order');
          else expect(exchange(), note).toBe(out);
        }
        const keys = cases.map(({ scalar }) => keysOf(curve, name, bytes(scalar)).secretKey);
        const secrets = curve.getSharedSecrets(
          keys,
          cases.map(({ u }) => bytes(u)),
        );
        expect(secrets.map((s) => s && hex(s))).toEqual(
          cases.map(({ out }) => (isZero(out) ? null : out)),
        );
      });

      test('the comb agrees with the ladder', () => {
        for (let i = 0; i < 24; i++) {
          const { secretKey, publicKey } = key(i);
          expect(publicKey).toEqual(curve.scalarMult(secretKey.toBytes(), bytes(base)));
        }
      });

      test('a batch of any size gives what single calls do, and null for a wrong length', () => {
        const { secretKey } = key('server');
        const peers = Array.from({ length: 140 }, (_, i) =>
          seeded(`peer ${i}`, i === 5 ? size + 1 : size),
        );
        const expected = peers.map((peer, i) =>
          i === 5 ? null : curve.getSharedSecret(secretKey, peer),
        );
        for (const count of [0, 1, 2, 3, 4, 7, 8, 9, 140]) {
          expect(curve.getSharedSecrets(secretKey, peers.slice(0, count))).toEqual(
            expected.slice(0, count),
          );
        }
      });

      test('wrong lengths are coded errors', () => {
        const { secretKey, publicKey } = key(0);
        expect(curve.lengths).toEqual({ secretKey: size, publicKey: size, sharedSecret: size });
        for (const wrong of [
          new Uint8Array(0),
          new Uint8Array(size - 1),
          new Uint8Array(size + 1),
        ]) {
          expectCode(() => curve.keygen(wrong), 'ERR_INVALID_ARGUMENT', `${size} bytes`);
          expectCode(
            () => curve.getSharedSecret(secretKey, wrong),
            'ERR_INVALID_ARGUMENT',
            'peerPublicKey',
          );
          expectCode(() => curve.scalarMult(wrong, publicKey), 'ERR_INVALID_ARGUMENT', 'scalar');
          expectCode(() => curve.scalarMult(publicKey, wrong), 'ERR_INVALID_ARGUMENT', 'u must');
        }
        expectCode(
          () => curve.getSharedSecrets([secretKey], []),
          'ERR_INVALID_ARGUMENT',
          'length 0',
        );
      });
    },
  );

  test('a secret whose public key would be the identity is refused, but not by scalarMult', () => {
    const { order } = curves.find(({ name }) => name === 'x448');
    const secret = toLittle(4n * BigInt(order), 56);
    expectCode(() => api.x448.keygen(secret), 'ERR_INVALID_KEY', 'order');
    expect(api.x448.scalarMult(secret, toLittle(5n, 56))).toEqual(new Uint8Array(56));
  });

  describe.each(Object.entries(RFC_7748))('%s and RFC 7748', (name, rfc) => {
    const curve = api[name];
    const { base, bytes: size, cases } = vectors.montgomery[name];

    test('its vectors and its exchange', () => {
      for (const [k, u, out] of rfc.cases)
        expect(hex(curve.scalarMult(bytes(k), bytes(u)))).toBe(out);
      const [alice, bob] = [rfc.alice, rfc.bob].map((secret) => curve.keygen(bytes(secret)));
      expect(hex(curve.getSharedSecret(alice.secretKey, bob.publicKey))).toBe(rfc.shared);
      expect(hex(curve.getSharedSecret(bob.secretKey, alice.publicKey))).toBe(rfc.shared);
    });

    test('its 1,000 iterations', () => {
      let [k, u] = [bytes(base), bytes(base)];
      for (let i = 1; i <= 1000; i++) {
        [k, u] = [curve.scalarMult(k, u), k];
        if (i === 1) expect(hex(k)).toBe(rfc.once);
      }
      expect(hex(k)).toBe(rfc.thousand);
    });

    test('node:crypto agrees on random, twist, non-canonical and low-order points', () => {
      const { p } = curves.find((c) => c.name === name);
      const points = [
        ...Array.from({ length: 100 }, (_, i) => seeded(`u ${i}`, size)),
        ...Array.from({ length: 24 }, (_, i) => [BigInt(i), p - 3n + BigInt(i), -1n - BigInt(i)])
          .flat()
          .map((u) => toLittle(u, size)),
        ...cases.map(({ u }) => bytes(u)),
      ];
      const scalars = points.map((_, i) => seeded(`k ${i}`, size));
      const expected = points.map((u, i) => nodeSharedSecret(name, scalars[i], u));
      expect(expected).toContain(null);
      expect(points.map((u, i) => hex(curve.scalarMult(scalars[i], u)))).toEqual(
        expected.map((out) => out ?? '00'.repeat(size)),
      );
      const batch = curve.getSharedSecrets(
        scalars.map((k) => curve.keygen(k).secretKey),
        points,
      );
      expect(batch.map((s) => s && hex(s))).toEqual(expected);
    });
  });
});
