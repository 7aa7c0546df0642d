/** Key files as bytes: the importers accept them, and the functions that take a seed reject them. */
import { createHash, generateKeyPairSync, hkdfSync } from 'node:crypto';
import { runInNewContext } from 'node:vm';
import { ecdh, schnorr } from 'curve9767';
import * as curve13318 from 'curve9767/curve13318';
import { ed25519 } from 'curve9767/ed25519';
import { frost } from 'curve9767/frost';
import * as hamburg from 'curve9767/hamburg';
import { hpke } from 'curve9767/hpke';
import * as montgomery from 'curve9767/montgomery';
import * as nist from 'curve9767/nist';
import { oprf, poprf, voprf } from 'curve9767/oprf';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectCode, hex, list, seeded } from '../../support/apis.ts';
import { der, element, pem, STANDARD } from '../../support/standard-curves.ts';

const { x25519 } = montgomery;
const schemes = [
  { ecdh, schnorr, ed25519, oprf, voprf, poprf },
  montgomery,
  nist,
  hamburg,
  curve13318,
]
  .flatMap(Object.values)
  .filter((scheme) => scheme.keygen)
  .map((scheme) => [scheme.keygen().secretKey.kind, scheme]);

const expectInvalidKey = (run, message) => expectCode(run, 'ERR_INVALID_KEY', message);
const toArrayBuffer = (bytes) => Uint8Array.from(bytes).buffer;

const encodeAsFiles = (text) =>
  [text, `${text}\n`, `${text}\r\n`, `\ufeff${text}\r\n`, `\n\t${text} \n\n`].map((content) =>
    Buffer.from(content),
  );

describe.each(schemes)('%s', (_, scheme) => {
  const { secretKey, publicKey } = scheme.keygen();
  const secretFiles = encodeAsFiles(secretKey.export());
  const publicFiles = encodeAsFiles(scheme.exportPublicKey(publicKey));

  test('imports the bytes of a file, as a Uint8Array or an ArrayBuffer', () => {
    for (const file of [...secretFiles, ...secretFiles.map(toArrayBuffer)]) {
      expect(scheme.importKey(file).secretKey.export()).toBe(secretKey.export());
    }
    for (const file of [...publicFiles, ...[...publicFiles, publicKey].map(toArrayBuffer)]) {
      expect(scheme.importPublicKey(file)).toEqual(publicKey);
    }
    expect(String(secretFiles[0])).toBe(secretKey.export());
  });

  test('names the error in a file', () => {
    const [, file] = secretFiles;
    expectInvalidKey(() => scheme.importKey(file.subarray(0, -3)), 'truncated');
    expectInvalidKey(() => scheme.importKey(Buffer.concat([file, file])), 'several keys');
    expectInvalidKey(() => scheme.importKey(Buffer.from(`\ufeff${file}`, 'utf16le')), 'UTF-16');
    expectInvalidKey(() => scheme.importKey(publicFiles[1]), 'importPublicKey');
    expectInvalidKey(() => scheme.importKey(new ArrayBuffer(0)), 'is empty');
  });

  test('rejects a key file as a seed', () => {
    const seed = secretKey.toBytes();
    for (const file of [...secretFiles, ...publicFiles]) {
      expectInvalidKey(() => scheme.keygen(file), 'importKey');
      expectInvalidKey(() => scheme.keygenMany([seed, file]), 'seeds[1] must be random bytes');
      if (scheme.deriveKeyPair) expectInvalidKey(() => scheme.deriveKeyPair(file, ''), 'importKey');
    }
  });
});

test('FROST imports the bytes of a file', () => {
  const { group, shares } = frost.deal({ threshold: 2, count: 3 });
  for (const [object, importObject] of [
    [shares[0], frost.importShare],
    [group, frost.importGroup],
  ]) {
    const files = encodeAsFiles(object.export());
    for (const file of [...files, ...files.map(toArrayBuffer)]) {
      expect(importObject(file).export()).toBe(object.export());
    }
    expectInvalidKey(() => schnorr.keygen(files[0]), 'importKey');
  }
});

test('an ArrayBuffer is identified by its internal slot, in any realm', () => {
  const { publicKey } = x25519.keygen();
  const foreign = runInNewContext('Uint8Array.from(bytes).buffer', { bytes: [...publicKey] });
  expect(x25519.importPublicKey(foreign)).toEqual(publicKey);
  const imitation = { ...publicKey, length: 32, [Symbol.toStringTag]: 'ArrayBuffer' };
  expectCode(() => x25519.importPublicKey(imitation), 'ERR_INVALID_ARGUMENT');
  const detached = toArrayBuffer(publicKey);
  detached.transfer();
  expectInvalidKey(() => x25519.importPublicKey(detached), 'is empty');
});

test('importing bytes does not convert the secret to a string', () => {
  const { secretKey } = ed25519.keygen(seeded('secret'));
  const jwk = secretKey.export({ format: 'jwk' });
  const pemText = secretKey.export({ format: 'pem' });
  const cases = [
    [secretKey.export(), hex(secretKey.toBytes())],
    [pemText, pemText.split('\n')[1].slice(24)],
    [JSON.stringify(jwk), jwk.d],
  ];
  const fromCharCode = vi.spyOn(String, 'fromCharCode');
  onTestFinished(() => fromCharCode.mockRestore());
  for (const [text, secretDigits] of cases) {
    ed25519.importKey(Buffer.from(text));
    expectInvalidKey(() => ecdh.importKey(Buffer.from(text)));
    const decoded = fromCharCode.mock.results.map(({ value }) => value).join('');
    expect(decoded).toContain('curve9767-ed25519-secret1-');
    expect(decoded).not.toContain(secretDigits.slice(0, 12));
  }
});

describe('a seed', () => {
  const seedFunctions = [
    ecdh.keygen,
    schnorr.keygen,
    (seed) => schnorr.keygenMany([seed])[0],
    hpke(ecdh).deriveKeyPair,
    hpke(x25519).deriveKeyPair,
  ];
  const expectRejected = (file) => {
    for (const derive of seedFunctions) expectInvalidKey(() => derive(file), 'use importKey');
  };

  test.each([...STANDARD, { name: 'RSA', options: ['rsa', { modulusLength: 1024 }] }])(
    'is rejected if it is a $name key in a standard format',
    ({ name, options }) => {
      const { privateKey, publicKey } = generateKeyPairSync(...options);
      const encodings = [
        [privateKey, 'pkcs8'],
        [publicKey, 'spki'],
        ...({ P: [[privateKey, 'sec1']], R: [[privateKey, 'pkcs1']] }[name[0]] ?? []),
      ];
      for (const [key, type] of encodings) {
        expectRejected(der(key, type));
        expectRejected(Buffer.from(`Bag Attributes\r\n${pem(key, type)}`));
        if (/^P-(192|224)/.test(name)) continue; // node:crypto has no JWK for these.
        expectRejected(Buffer.from(JSON.stringify(key.export({ format: 'jwk' }), null, 2)));
      }
    },
  );

  test('is rejected if it is an SSH key, or key text in upper case or UTF-16', () => {
    for (const type of [
      'ssh-ed25519',
      'ssh-rsa',
      'ssh-dss',
      'ecdsa-sha2-nistp384',
      'sk-ssh-ed25519@openssh.com',
    ]) {
      const blob = Buffer.concat([
        Buffer.of(0, 0, 0, type.length),
        Buffer.from(type),
        seeded(type),
      ]);
      expectRejected(Buffer.from(`restrict ${type} ${blob.toBase64()} clé\n`));
    }
    expectRejected(Buffer.from('---- BEGIN SSH2 PUBLIC KEY ----\nAAAA\n'));
    const text = ecdh.exportPublicKey(ecdh.keygen().publicKey);
    expectRejected(Buffer.from(`# a comment\n${text.toUpperCase()}`));
    expectRejected(Buffer.from(`\ufeff${text}\r\n`, 'utf16le'));
  });

  test('is rejected if it is DER with the length of a P-384 secret', () => {
    const pkcs8 = ed25519.keygen().secretKey.export({ format: 'pkcs8' });
    expect(pkcs8).toHaveLength(nist.p384.lengths.secretKey);
    expectInvalidKey(() => nist.p384.keygen(pkcs8), 'importKey');
  });

  test('is accepted if it is random, in any encoding or after a label', () => {
    const randomSeeds = list(500, (i) => seeded(i, 33 + (i % 100)));
    const labels = ['curve9767-ecdh', 'app-secret1-', 'ssh-ed25519 host', '{"kty":1}', '-----'];
    const seeds = [
      ...randomSeeds,
      ...randomSeeds.map((seed) => element(0x30, seed)),
      ...['hex', 'base64', 'base64url'].flatMap((encoding) =>
        randomSeeds.map((seed) => Buffer.from(Buffer.from(seed).toString(encoding))),
      ),
      ...labels.map((label) => Buffer.concat([Buffer.from(label), seeded(label)])),
    ];
    expect(ecdh.keygenMany(seeds).map(({ secretKey }) => hex(secretKey.toBytes()))).toEqual(
      seeds.map(hex),
    );
  });
});

describe('the recipes in CHANGELOG.md recover the keys that 0.2.0 derived from a key file', () => {
  const file = Buffer.from(`${schnorr.keygen(Buffer.alloc(32, 7)).secretKey.export()}\n`);

  test('keygen', () => {
    const prefix = 'curve9767-schnorr-secret1-';
    const checksum = createHash('shake256', { outputLength: 4 }).update(prefix).update(file);
    const { secretKey, publicKey } = schnorr.importKey(
      prefix + file.toHex() + checksum.digest('hex'),
    );
    expect(hex(publicKey)).toBe('0ceaa53d1e7e447a319b58a8f880ec83cc22b8a170f78f404b90e65f84c0be52');
    expect(schnorr.importKey(secretKey.export()).publicKey).toEqual(publicKey);
  });

  test.each([
    [ecdh, '\x97\x67', 'e4ba86a11e9fa666236852021b18f69b9882c267d900f5f9d6ec01facc32a722'],
    [x25519, '\x00\x20', 'fa23ed88287cf72f3d66990f0f7a1041559904a5969e63293ab7e1b14c0e516d'],
  ])('deriveKeyPair (%#)', (curve, kemId, expected) => {
    const label = Buffer.from(`HPKE-v1KEM${kemId}`, 'latin1');
    const ikm = Buffer.concat([label, Buffer.from('dkp_prk'), file]);
    const info = Buffer.concat([Buffer.of(0, 32), label, Buffer.from('sk')]);
    const seed = new Uint8Array(hkdfSync('sha256', ikm, '', info, 32));
    expect(hex(curve.keygen(seed).publicKey)).toBe(expected);
  });
});
