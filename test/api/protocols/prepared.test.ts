import { describe, expect, test } from 'vitest';
import { expectCode, hex, keysOf, list, NOT_A_POINT, seeded } from '../../support/apis.ts';
import { toBytes } from '../../support/model.ts';
import { copies, suites } from '../../support/protocols.ts';

const hexOrNull = (secret) => secret && hex(secret);

describe.each(suites)('a prepared peer of %s', (_, api, curve) => {
  const keys = list(37, (i) => curve.keygen(seeded(i)).secretKey);
  const peers = list(3, (i) => curve.keygen(seeded(`peer ${i}`)).publicKey);
  const prepared = peers.map(curve.prepare);
  const forms = [
    ['getSharedSecret'],
    ...(curve.deriveKey
      ? [
          ['getSharedSecret', { length: 70, implicitRejection: true }],
          ['deriveKey', { info: 'short' }],
          ['deriveKey', { info: 'long'.repeat(9000), length: 5 }],
        ]
      : []),
  ];

  test.each(forms)('gives the same bytes from %s, in each form', async (name, ...options) => {
    const expected = (at) => keys.map((key, i) => hex(curve[name](key, peers[at(i)], ...options)));
    for (const at of [() => 0, (i) => i % 3]) {
      const given = keys.map((_, i) => (at(i) === 1 ? peers[1] : prepared[at(i)]));
      const each = (call) => keys.map((key, i) => curve[call](key, given[i], ...options));
      expect(each(name).map(hex)).toEqual(expected(at));
      expect(curve[`${name}s`](keys, given, ...options).map(hex)).toEqual(expected(at));
      expect((await Promise.all(each(`${name}Async`))).map(hex)).toEqual(expected(at));
    }
  });

  test('keeps its own copy, and is of one kind', () => {
    const given = peers[0].slice();
    const key = curve.prepare(given);
    given.fill(0);
    expect(key.toBytes()).toEqual(peers[0]);
    const other = curve === api.ecdh ? api.x25519 : api.ecdh;
    expectCode(() => other.getSharedSecret(other.keygen().secretKey, key), 'ERR_INVALID_KEY');
    expectCode(() => api.schnorr.verify(seeded(1, 64), given, key), 'ERR_INVALID_KEY');
    expectCode(() => curve.prepare(given.slice(1)), 'ERR_INVALID_ARGUMENT', '32 bytes');
  });
});

const P = 2n ** 255n - 19n;
const power = (a, e) => (e ? (power((a * a) % P, e >> 1n) * (e & 1n ? a : 1n)) % P : 1n);
/** The two values of u that have order 8, from RFC 7748's curve. */
const ORDER_8 = [
  325606250916557431795983626356110631294008115727848805560023387167927233504n,
  39382357235489614581723060781553021112529911719440698176882885853963445705823n,
];

describe.each(copies)('on %s', (_, { ecdh, x25519 }) => {
  test('an invalid key of Curve9767 cannot be prepared', () => {
    for (const key of [NOT_A_POINT, new Uint8Array(32)]) {
      expectCode(() => ecdh.prepare(key), 'ERR_INVALID_POINT');
    }
  });

  test('a prepared X25519 key agrees with the ladder on any 32 bytes', () => {
    const edges = [...list(20, BigInt).flatMap((n) => [n, P - 1n - n, P + n]), ...ORDER_8];
    // Half of random values are on the twist, and seven in eight of the rest have a small part.
    const values = [
      ...edges.flatMap((u) => [u, u | (1n << 255n)]).map((u) => toBytes(u, 32)),
      ...list(120, (i) => seeded(`u ${i}`)),
    ];
    const keys = [seeded('k'), new Uint8Array(32).fill(255), toBytes(8n, 32)].map(
      (seed) => keysOf(x25519, 'x25519', seed).secretKey,
    );
    const prepared = values.map(x25519.prepare);
    for (const key of keys) {
      const byLadder = x25519.getSharedSecrets(key, values).map(hexOrNull);
      expect(x25519.getSharedSecrets(key, prepared).map(hexOrNull)).toEqual(byLadder);
      expect(byLadder.filter((secret) => !secret).length).toBeGreaterThanOrEqual(14);
    }
    const onCurve = (u) => power((u ** 3n + 486662n * u * u + u) % P, (P - 1n) / 2n) === 1n;
    expect(new Set(edges.map(onCurve)).size).toBe(2);
    expectCode(() => x25519.getSharedSecret(keys[0], prepared[0]), 'ERR_INVALID_POINT');
  });
});
