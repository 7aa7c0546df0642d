import { createHash } from 'node:crypto';
import { inspect } from 'node:util';
import * as main from 'curve9767';
import * as curve13318 from 'curve9767/curve13318';
import * as ed25519 from 'curve9767/ed25519';
import * as hamburg from 'curve9767/hamburg';
import * as montgomery from 'curve9767/montgomery';
import * as nist from 'curve9767/nist';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { expectCode, hex, keysOf } from '../../support/apis.ts';
import { run } from '../../support/native/build.ts';

const withKeys = (api, prefix = '') =>
  Object.entries(api).flatMap(([name, value]) => (value.keygen ? [[prefix + name, value]] : []));
const schemes = [
  ...withKeys(montgomery),
  ...withKeys(nist),
  ...withKeys(ed25519),
  ...withKeys(hamburg, 'hamburg.'),
  ...withKeys(curve13318, 'curve13318.'),
];

describe.each(schemes)('keys of %s', (kind, scheme) => {
  test('are fresh, and come back from their bytes and their text', () => {
    const { secretKey, publicKey } = scheme.keygen();
    expect(scheme.keygen().publicKey).not.toEqual(publicKey);
    expect(scheme.getPublicKey(secretKey)).toEqual(publicKey);
    expect(scheme.keygen(secretKey.toBytes()).publicKey).toEqual(publicKey);
    const prefix = `curve9767-${kind}-secret1-`;
    const check = createHash('shake256', { outputLength: 4 })
      .update(prefix)
      .update(secretKey.toBytes());
    expect(secretKey.export()).toBe(prefix + hex(secretKey.toBytes()) + check.digest('hex'));
    expect(scheme.importKey(` ${secretKey.export().toUpperCase()}\r\n`).publicKey).toEqual(
      publicKey,
    );
  });

  test.each([
    [0, 'all zeros'],
    [0xff, 'all 0xff'],
  ])('reject a seed filled with %i, but import a stored one', (byte, message) => {
    const seed = new Uint8Array(scheme.lengths.secretKey).fill(byte);
    expectCode(() => scheme.keygen(seed), 'ERR_INVALID_KEY', message);
    expectCode(() => scheme.keygenMany([seed]), 'ERR_INVALID_KEY', message);
    if (/^p\d|curve13318/.test(kind)) return; // Neither is a valid scalar, so none was stored.
    const { secretKey, publicKey } = keysOf(scheme, kind, seed);
    expect(secretKey.toBytes()).toEqual(seed);
    for (const format of /^(ed|x)\d/.test(kind) ? ['jwk', 'pkcs8', 'pem'] : []) {
      expect(scheme.importKey(secretKey.export({ format })).publicKey).toEqual(publicKey);
    }
  });

  test('refuse cut, changed and foreign text, and say which', () => {
    const text = scheme.keygen().secretKey.export();
    expectCode(() => scheme.importKey(text.slice(0, -2)), 'ERR_INVALID_KEY', 'truncated');
    const changed = text.slice(0, -1) + (text.endsWith('0') ? '1' : '0');
    expectCode(() => scheme.importKey(changed), 'ERR_INVALID_KEY', 'changed');
    expectCode(() => main.ecdh.importKey(text), 'ERR_INVALID_KEY', `use ${kind}.importKey`);
    const foreign = main.ecdh.keygen().secretKey.export();
    expectCode(() => scheme.importKey(foreign), 'ERR_INVALID_KEY', 'use ecdh.importKey');
  });

  test('are opaque, keep a copy of the secret, and can be destroyed', () => {
    const secret = scheme.keygen().secretKey.toBytes();
    const { secretKey } = scheme.keygen(secret);
    const before = hex(secret);
    secret.fill(0);
    expect(hex(secretKey.toBytes())).toBe(before);
    expect(inspect(secretKey)).toBe(`SecretKey(${kind})`);
    expectCode(() => JSON.stringify(secretKey), 'ERR_INVALID_ARGUMENT', 'export()');
    expectCode(() => scheme.getPublicKey(secret), 'ERR_INVALID_ARGUMENT', `${kind}.keygen`);
    secretKey.destroy();
    expectCode(() => scheme.getPublicKey(secretKey), 'ERR_KEY_DESTROYED');
  });
});

describe.each([...schemes, ...withKeys(main)])('public keys of %s', (kind, scheme) => {
  const [{ secretKey, publicKey }, other] = scheme.keygenMany(2);
  const text = scheme.exportPublicKey(publicKey);

  test('have a text with their kind and a checksum', () => {
    const prefix = `curve9767-${kind}-public1-`;
    const check = createHash('shake256', { outputLength: 4 }).update(prefix).update(publicKey);
    expect(text).toBe(prefix + hex(publicKey) + check.digest('hex'));
    expect(scheme.getPublicKey(other.secretKey)).toEqual(other.publicKey);
    const saved = `\ufeff ${text.toUpperCase()}\r\n`;
    const bare = [
      publicKey,
      `${hex(publicKey)}\n`,
      publicKey.toBase64(),
      publicKey.toBase64({ alphabet: 'base64url', omitPadding: true }),
    ];
    for (const form of [text, saved, Buffer.from(saved), ...bare]) {
      expect(scheme.importPublicKey(form)).toEqual(publicKey);
    }
    if (scheme.prepare) expect(scheme.exportPublicKey(scheme.prepare(publicKey))).toBe(text);
  });

  test('show every slip of one character', () => {
    for (let at = 0; at < text.length; at++) {
      for (const put of ['', text[at] === '1' ? '2' : '1', text[at].repeat(2)]) {
        const slip = text.slice(0, at) + put + text.slice(at + 1);
        expectCode(() => scheme.importPublicKey(slip), 'ERR_INVALID_KEY');
      }
    }
  });

  test('are told from secret keys, from other kinds and from what is no key', () => {
    const [name, stranger] = kind === 'ecdh' ? ['schnorr', main.schnorr] : ['ecdh', main.ecdh];
    const foreign = stranger.exportPublicKey(stranger.keygen().publicKey);
    expectCode(
      () => scheme.importPublicKey(foreign),
      'ERR_INVALID_KEY',
      `use ${name}.importPublicKey`,
    );
    expectCode(
      () => scheme.importPublicKey(secretKey.export()),
      'ERR_INVALID_KEY',
      'is a secret key',
    );
    expectCode(() => scheme.importKey(text), 'ERR_INVALID_KEY', `use ${kind}.importPublicKey`);
    expectCode(() => scheme.importPublicKey(hex(publicKey).slice(2)), 'ERR_INVALID_KEY', 'bytes');
    const digits = hex(publicKey);
    for (const [form, cause] of [
      [`0x${digits}`, '0x'],
      [digits.slice(0, 43), 'odd number'],
      [digits.replace(/.{30}/, '$&\n'), 'white space'],
    ]) {
      expectCode(() => scheme.importPublicKey(form), 'ERR_INVALID_KEY', cause);
    }
    const zeros = new Uint8Array(publicKey.length);
    expect([publicKey, zeros, zeros.subarray(1)].map(scheme.isValidPublicKey)).toEqual([
      true,
      false,
      false,
    ]);
    expectCode(() => scheme.importPublicKey(zeros), 'ERR_INVALID_POINT');
    expectCode(() => scheme.exportPublicKey(zeros), 'ERR_INVALID_POINT');
  });

  test('in another form, where bytes are wanted, get the name of importPublicKey', () => {
    const use = (key) =>
      scheme.sign
        ? scheme.verify(new Uint8Array(64), publicKey, key)
        : scheme.getSharedSecret(secretKey, key);
    const spki = /^(ed|x|p)\d/.test(kind)
      ? [scheme.exportPublicKey(publicKey, { format: 'spki' })]
      : [];
    for (const form of [text, publicKey.toBase64(), ...spki]) {
      expectCode(() => use(form), 'ERR_INVALID_ARGUMENT', 'importPublicKey');
    }
  });
});

test("one curve refuses another's key of the same length", () => {
  const { secretKey, publicKey } = montgomery.m4698.keygen();
  expectCode(
    () => montgomery.x25519.getSharedSecret(secretKey, publicKey),
    'ERR_INVALID_KEY',
    'm4698',
  );
});

test("a subpath's errors are instances of the main entry's class", () => {
  expect(() => montgomery.x25519.keygen('text')).toThrow(main.Curve9767Error);
  expect(new Error('other')).not.toBeInstanceOf(main.Curve9767Error);
});

test("our errors are not instances of a user's subclass", () => {
  class Mine extends main.Curve9767Error {
    name = 'Mine';
  }
  expect(new main.Curve9767Error('ERR_BACKEND', '')).not.toBeInstanceOf(Mine);
  expect(new Mine('ERR_BACKEND', '')).toBeInstanceOf(Mine);
  expect(new Mine('ERR_BACKEND', '')).toBeInstanceOf(main.Curve9767Error);
});

test.each([
  ['ecdh', 'curve9767', ['scalar', 'simd']],
  ['x25519', 'curve9767/montgomery', ['scalar-x25519', 'simd-x25519']],
  ['schnorr', 'curve9767/hamburg', ['hamburg']],
  ['ed25519', 'curve9767/ed25519', ['scalar-ed25519', 'simd-ed25519']],
  ['p256', 'curve9767/nist', ['p256']],
  ['ecdh', 'curve9767/curve13318', ['curve13318']],
])('a bundle of %s from %s carries no other module', async (name, entry, expected) => {
  const { outputFiles } = await build({
    stdin: { contents: `export { ${name} } from '${entry}';`, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const modules = [...outputFiles[0].text.matchAll(/^\/\/ .*generated\/wasm-(.+)\.js$/gm)].map(
    ([, module]) => module,
  );
  expect(modules.sort()).toEqual(expected);
});

test('the example reaches one secret here, in node:crypto and in WebCrypto', async () => {
  const lines = await run([process.execPath, 'examples/x25519-interop.ts']);
  const secrets = lines.match(/^[0-9a-f]{64}/gm);
  expect(secrets).toEqual(Array(5).fill(secrets[0]));
});
