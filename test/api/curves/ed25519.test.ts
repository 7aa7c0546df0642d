import { spawnSync } from 'node:child_process';
import { createPrivateKey, createPublicKey, sign, verify } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { Worker } from 'node:worker_threads';
import { ed25519 as noble } from '@noble/curves/ed25519.js';
import sodium from 'sodium-native';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bytes, expectCode, hex, list } from '../../support/apis.ts';
import { copiesOf, fromLittle, seeded, toLittle } from '../../support/curves.ts';
import { describeWith } from '../../support/needs.ts';
import { debianProgram } from '../../support/tools.ts';
import { encodingOf, KINDS, MIXED, ORDER, P, TORSION } from './ed25519-cases.ts';

/** The first two examples of RFC 8032, section 7.1: seed, public key, message and signature. */
const EXAMPLES = [
  [
    '9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60',
    'd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a',
    '',
    'e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e065224901555fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b',
  ],
  [
    '4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb',
    '3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c',
    '72',
    '92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00',
  ],
].map((row) => row.map(bytes));

const inDer = (start, key) => ({ key: Buffer.from(start + hex(key), 'hex'), format: 'der' });
const secretInNode = (seed) =>
  createPrivateKey({ ...inDer('302e020100300506032b657004220420', seed), type: 'pkcs8' });
const publicInNode = (key) =>
  createPublicKey({ ...inDer('302a300506032b6570032100', key), type: 'spki' });

/** Around the ends of SHA-512's blocks and rows of blocks, of a record, and of WebAssembly's window. */
const LENGTHS = [
  ...list(300, (i) => i),
  ...list(24, (i) => 300 + 64 * i),
  ...[1023, 1024, 1025, 16384, 16385, 32768, 65536, 65537, 200_001],
];
const signed = LENGTHS.map((length, i) => {
  const [seed, message] = [seeded(`seed ${i % 50}`, 32), seeded('message', length)];
  const signature = Uint8Array.from(sign(null, message, secretInNode(seed)));
  return { seed, message, signature, publicKey: noble.getPublicKey(seed) };
});

describeWith(debianProgram('openssl'), 'other libraries answer as the docs say on', () => {
  function inOpenssl({ signature, message, publicKey }) {
    const cwd = mkdtempSync(`${tmpdir()}/ed25519-`);
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    const key = publicInNode(publicKey).export({ format: 'pem', type: 'spki' });
    for (const [name, data] of Object.entries({ signature, message, key }))
      writeFileSync(`${cwd}/${name}`, data);
    const command = 'pkeyutl -verify -rawin -pubin -inkey key -in message -sigfile signature';
    return spawnSync('openssl', command.split(' '), { cwd }).status === 0;
  }

  test.each(KINDS)('$title', (kind) => {
    const { signature, message, publicKey } = kind;
    const verdicts = [
      noble.verify(signature, message, publicKey, { zip215: false }),
      sodium.crypto_sign_verify_detached(signature, message, publicKey),
      verify(null, message, publicInNode(publicKey), signature),
      inOpenssl(kind),
      noble.verify(signature, message, publicKey),
    ];
    expect(verdicts.map(Number).join('')).toBe(kind.verdicts);
  });
});

describe.each(copiesOf('ed25519'))('on %s', (backend, { ed25519 }) => {
  const pairs = ed25519.keygenMany(signed.map(({ seed }) => seed));
  const keys = pairs.map(({ secretKey }) => secretKey);
  const single = ({ signature, message, publicKey }) =>
    ed25519.verify(signature, message, publicKey);
  const later = (items) =>
    Promise.all(items.map((s) => ed25519.verifyAsync(s.signature, s.message, s.publicKey)));
  const short = signed.slice(0, 200);

  test("RFC 8032's examples", () => {
    expect(ed25519.backend().name).toBe(backend);
    for (const [seed, publicKey, message, signature] of EXAMPLES) {
      const pair = ed25519.keygen(seed);
      expect(pair.publicKey).toEqual(publicKey);
      expect(ed25519.sign(message, pair.secretKey)).toEqual(signature);
      expect(ed25519.verify(signature, message, publicKey)).toBe(true);
    }
  });

  test("each form of signing gives OpenSSL's bytes, at every length", async () => {
    const expected = signed.map(({ signature }) => hex(signature));
    const messages = signed.map(({ message }) => message);
    expect(pairs.map(({ publicKey }) => hex(publicKey))).toEqual(
      signed.map((s) => hex(s.publicKey)),
    );
    expect(messages.map((message, i) => hex(ed25519.sign(message, keys[i])))).toEqual(expected);
    expect(ed25519.signMany(messages, keys).map(hex)).toEqual(expected);
    const all = await Promise.all(
      messages.map((message, i) => ed25519.signAsync(message, keys[i])),
    );
    expect(all.map(hex)).toEqual(expected);
  });

  test('a batch of one length shares its inversions', async () => {
    const messages = list(131, (i) => seeded(`row ${i}`, 40));
    const expected = messages.map((message, i) => ed25519.sign(message, keys[i]));
    expect(ed25519.signMany(messages, keys.slice(0, 131))).toEqual(expected);
    expect(await Promise.all(messages.map((m, i) => ed25519.signAsync(m, keys[i])))).toEqual(
      expected,
    );
    expect(ed25519.signMany([], keys[0])).toEqual([]);
  });

  test("each form of verifying accepts OpenSSL's signatures, and no longer message", async () => {
    const longer = signed.map((s) => ({ ...s, message: Buffer.concat([s.message, Buffer.of(0)]) }));
    for (const [items, verdict] of [
      [signed, true],
      [longer, false],
    ]) {
      const expected = items.map(() => verdict);
      expect(items.map(single)).toEqual(expected);
      expect(ed25519.verifyMany(items)).toEqual(expected);
      expect(await later(items)).toEqual(expected);
    }
  });

  test('no bit of a signature or a key can change', () => {
    const item = signed[32];
    const flipped = (name) =>
      list(8 * item[name].length, (bit) => ({
        ...item,
        [name]: item[name].map((byte, i) => (i === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte)),
      }));
    const prepared = ed25519.prepare(item.publicKey);
    const all = [...flipped('signature'), ...flipped('publicKey')];
    expect(all.some(single)).toBe(false);
    expect(ed25519.verifyMany(all)).not.toContain(true);
    expect(flipped('signature').some((s) => single({ ...s, publicKey: prepared }))).toBe(false);
  });

  test('every form gives the one verdict on crafted signatures', async () => {
    const items = [
      ...MIXED,
      ...KINDS.map((kind) => ({ ...kind, valid: kind.verdicts[0] === '1' })),
    ];
    const expected = items.map(({ valid }) => valid);
    expect(items.map(single)).toEqual(expected);
    expect(await later(items)).toEqual(expected);
    for (const size of [2, 9, 40, items.length]) {
      const parts = list(Math.ceil(items.length / size), (i) =>
        items.slice(i * size, (i + 1) * size),
      );
      expect(parts.flatMap(ed25519.verifyMany)).toEqual(expected);
    }
    for (const item of items.filter(({ publicKey }) => ed25519.isValidPublicKey(publicKey))) {
      expect(single({ ...item, publicKey: ed25519.prepare(item.publicKey) })).toBe(item.valid);
    }
  });

  test.each(KINDS)('$title, among good ones', ({ verdicts, ...item }) => {
    const verdict = verdicts[0] === '1';
    expect(ed25519.verifyMany([...short.slice(0, 15), item])).toEqual([
      ...Array(15).fill(true),
      verdict,
    ]);
  });

  test.each([6, 16, 17, 127, 128, 200, 1030])('bad ones are found among %i', (count) => {
    for (const bad of [[], [0], [count - 1], [1, count >> 1]]) {
      const items = list(count, (i) => ({
        ...short[i % 200],
        ...(bad.includes(i) && { message: Uint8Array.of(1) }),
      }));
      expect(ed25519.verifyMany(items)).toEqual(list(count, (i) => !bad.includes(i)));
    }
  });

  test('two faults that cancel in a plain sum are both found', () => {
    const shifted = ({ signature, ...rest }, by) => {
      const s = (fromLittle(signature.subarray(32)) + by) % ORDER;
      return {
        ...rest,
        signature: Uint8Array.of(...signature.subarray(0, 32), ...toLittle(s, 32)),
      };
    };
    const items = [shifted(short[0], 5n), shifted(short[1], ORDER - 5n), ...short.slice(2, 40)];
    expect(ed25519.verifyMany(items)).toEqual(list(40, (i) => i > 1));
  });

  test('a public key is canonical, on the curve and not of small order', () => {
    const encodings = [0, 1].flatMap((sign) => [
      ...list(40, (y) => encodingOf(BigInt(y), sign)),
      ...list(40, (i) => encodingOf(P - 21n + BigInt(i), sign)),
    ]);
    const valid = [...encodings, ...TORSION.map((point) => point.toBytes())].filter((key) => {
      const expected =
        noble.utils.isValidPublicKey(key, false) && !noble.Point.fromBytes(key).isSmallOrder();
      expect(ed25519.isValidPublicKey(key), hex(key)).toBe(expected);
      if (!expected) expectCode(() => ed25519.prepare(key), 'ERR_INVALID_POINT');
      return expected;
    });
    expect(valid.length).toBeGreaterThan(40);
  });

  test('a prepared key serves every verifying call', async () => {
    const publicKey = ed25519.prepare(signed[0].publicKey);
    const items = list(70, (i) => ({ ...signed[50 * (i % 6) + +(i === 3)], publicKey }));
    for (const part of [items.slice(0, 5), items]) {
      expect(ed25519.verifyMany(part)).toEqual(part.map((_, i) => i !== 3));
      expect(await later(part)).toEqual(part.map((_, i) => i !== 3));
    }
  });

  test('bytes of a wrong length are false, and a key in another form is named', async () => {
    const { signature, message, publicKey } = signed[1];
    expect(ed25519.verify(signature.subarray(1), message, publicKey)).toBe(false);
    expect(ed25519.verify(signature, message, seeded('long', 44))).toBe(false);
    const [spki, pem] = ['spki', 'pem'].map((format) =>
      ed25519.exportPublicKey(publicKey, { format }),
    );
    for (const key of [
      spki,
      pem,
      Buffer.from(pem),
      Buffer.from(publicKey.toBase64()),
      spki.toBase64(),
      ed25519.exportPublicKey(publicKey),
    ]) {
      expectCode(
        () => ed25519.verify(signature, message, key),
        'ERR_INVALID_ARGUMENT',
        'importPublicKey',
      );
      await expect(ed25519.verifyAsync(signature, message, key)).rejects.toThrow('importPublicKey');
    }
    expect(ed25519.verifyMany([signed[1], { ...signed[1], publicKey: spki }])).toEqual([
      true,
      false,
    ]);
    expectCode(
      () => ed25519.sign(message, keys[0], { extraEntropy: true }),
      'ERR_INVALID_ARGUMENT',
    );
  });

  test('an async call keeps its own copy of a long message', async () => {
    const { message, signature, publicKey } = signed.at(-1);
    const copy = message.slice();
    const calls = [
      ed25519.signAsync(copy, keys.at(-1)),
      ed25519.verifyAsync(signature, copy, publicKey),
    ];
    copy.fill(0);
    expect(await Promise.all(calls)).toEqual([signature, true]);
  });

  test('a message that another thread changes is signed as one of its states', async () => {
    const message = new Uint8Array(new SharedArrayBuffer(100_000));
    const worker = new Worker(
      `const { workerData, parentPort } = require('node:worker_threads');
      parentPort.postMessage(0);
      for (;;) Atomics.xor(workerData, 0, 1);`,
      { eval: true, workerData: message },
    );
    onTestFinished(() => worker.terminate());
    await new Promise((resolve) => worker.once('message', resolve));
    const states = [0, 1].map((first) =>
      hex(ed25519.sign(new Uint8Array(100_000).fill(first, 0, 1), keys[0])),
    );
    for (let round = 0; round < 12; round++) {
      expect(states).toContain(hex(ed25519.sign(message, keys[0])));
      expect(states).toContain(hex(ed25519.signMany([message], keys[0])[0]));
      expect(states).toContain(hex(await ed25519.signAsync(message, keys[0])));
    }
  });
});
