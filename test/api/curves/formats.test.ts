import { execFileSync } from 'node:child_process';
import { createPrivateKey, createPublicKey, ECDH, generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { ecdh } from 'curve9767';
import { ed25519 } from 'curve9767/ed25519';
import { m4698, x25519 } from 'curve9767/montgomery';
import { p256, p521 } from 'curve9767/nist';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectCode } from '../../support/apis.ts';
import { describeWith } from '../../support/needs.ts';
import { der, element, pairInNode, pem, STANDARD } from '../../support/standard-curves.ts';
import { debianProgram } from '../../support/tools.ts';

const expectInvalidKey = (run, cause) => expectCode(run, 'ERR_INVALID_KEY', cause);
const openssl = (input, ...args) => execFileSync('openssl', args, { input, stdio: 'pipe' });

/** A text as editors, shells and environments keep it. */
const asSaved = (text) =>
  [
    text,
    text.replaceAll('\n', '\r\n'),
    text.replaceAll('\n', '\r'),
    `\ufeff${text}`,
    text.trimEnd(),
    `\n  ${text}\n\n`,
  ].flatMap((form) => [form, Buffer.from(form)]);

const pemAsSaved = (text) => [
  ...asSaved(text),
  ...asSaved(`Bag Attributes — the server's key\n    friendlyName: "main"\n${text}# the end\n`),
  ...['-----------', '0.0.1', 'curve9767 key', '{main} key'].flatMap((title) => [
    `${title}\n${text}`,
    Buffer.from(`${title}\n${text}`),
  ]),
  text.replaceAll('\n', ' '),
  text.replaceAll('\n', '\\n'),
  text.replaceAll(/^/gm, '    '),
  text.replaceAll(/-----.*-----/g, ''),
];

describe.each(STANDARD)('$name', (row) => {
  const { curve, name, web } = row;
  const isNist = name[0] === 'P';
  const { privateKey, publicKey, rawKey } = pairInNode(row);
  const { secretKey } = curve.importKey(der(privateKey, 'pkcs8'));
  const imported = (value) => curve.importKey(value).secretKey.export();

  test("writes node:crypto's bytes", () => {
    expect(curve.getPublicKey(secretKey)).toEqual(rawKey);
    expect(secretKey.export({ format: 'pkcs8' })).toEqual(der(privateKey, 'pkcs8'));
    expect(secretKey.export({ format: 'pem' })).toBe(pem(privateKey, 'pkcs8'));
    expect(curve.exportPublicKey(rawKey, { format: 'spki' })).toEqual(der(publicKey, 'spki'));
    expect(curve.exportPublicKey(rawKey, { format: 'pem' })).toBe(pem(publicKey, 'spki'));
    const { namedCurve } = publicKey.asymmetricKeyDetails;
    const short = isNist ? ECDH.convertKey(rawKey, namedCurve, null, null, 'compressed') : rawKey;
    expect(curve.exportPublicKey(rawKey, { format: 'compressed' })).toEqual(Uint8Array.from(short));
    expect(curve.importPublicKey(short)).toEqual(rawKey);
    expect(curve.exportPublicKey(short)).toBe(curve.exportPublicKey(rawKey));
  });

  test('reads a key however it was saved', () => {
    const jwk = {
      ...secretKey.export({ format: 'jwk' }),
      kid: 'a "d": "b"',
      alg: 'EdDSA',
      ext: true,
    };
    const secrets = [
      ...pemAsSaved(pem(privateKey, 'pkcs8')),
      ...(isNist ? [der(privateKey, 'sec1'), ...pemAsSaved(pem(privateKey, 'sec1'))] : []),
      pem(publicKey, 'spki') + pem(privateKey, 'pkcs8'),
      { ...jwk, key_ops: ['sign'], use: 'sig' },
      { kty: jwk.kty, crv: jwk.crv, d: jwk.d },
      ...asSaved(JSON.stringify({ nested: { d: 'AAAA' }, ...jwk }, null, 2)),
      ...asSaved(`${secretKey.export()}\n`),
    ];
    for (const value of secrets) expect(imported(value), String(value)).toBe(secretKey.export());
    const publics = [
      ...pemAsSaved(pem(publicKey, 'spki')),
      pem(privateKey, 'pkcs8') + pem(publicKey, 'spki'),
      der(publicKey, 'spki'),
      der(publicKey, 'spki').toHex(),
      ...asSaved(`${rawKey.toHex()}\n`),
      { ...jwk, d: null },
      { ...jwk, d: undefined, key_ops: [] },
      ...asSaved(JSON.stringify({ ...jwk, d: undefined }, null, 2)),
    ];
    for (const value of publics)
      expect(curve.importPublicKey(value), String(value)).toEqual(rawKey);
  });

  test("leaves the caller's bytes alone", () => {
    const given = der(privateKey, 'pkcs8');
    curve.importKey(given);
    expect(given).toEqual(der(privateKey, 'pkcs8'));
  });

  // WebCrypto lacks the two smallest curves.
  test.each(web ? [web] : [])('JWKs, PKCS #8 and SPKI pass to WebCrypto and back', async () => {
    expect(secretKey.export({ format: 'jwk' })).toEqual(privateKey.export({ format: 'jwk' }));
    expect(curve.exportPublicKey(rawKey, { format: 'jwk' })).toEqual(
      publicKey.export({ format: 'jwk' }),
    );
    const uses = [name === 'Ed25519' ? 'sign' : 'deriveBits'];
    const { subtle } = crypto;
    const back = (key, format) => subtle.exportKey(format, key);
    for (const [from, to] of [
      ['jwk', 'pkcs8'],
      ['pkcs8', 'jwk'],
    ]) {
      const key = await subtle.importKey(from, secretKey.export({ format: from }), web, true, uses);
      expect(imported(await back(key, to))).toBe(secretKey.export());
      expectInvalidKey(() => curve.importKey(key), 'CryptoKey');
    }
    for (const [from, to] of [
      ['jwk', 'spki'],
      ['spki', 'jwk'],
      ['spki', 'raw'],
    ]) {
      const key = await subtle.importKey(
        from,
        curve.exportPublicKey(rawKey, { format: from }),
        web,
        true,
        [],
      );
      expect(curve.importPublicKey(await back(key, to))).toEqual(rawKey);
    }
  });

  describeWith(debianProgram('openssl'), 'with the openssl command', () => {
    test('keys pass both ways', () => {
      const theirs = openssl('', 'genpkey', '-algorithm', ...row.openssl);
      const pair = curve.importKey(theirs);
      expect(curve.importPublicKey(openssl(theirs, 'pkey', '-pubout'))).toEqual(pair.publicKey);
      expect(imported(openssl(theirs, 'pkey', '-text'))).toBe(pair.secretKey.export());
      expect(imported(openssl(theirs, 'pkey', '-outform', 'DER'))).toBe(pair.secretKey.export());
      const ours = secretKey.export({ format: 'pem' });
      expect(String(openssl(ours, 'pkey', '-pubout'))).toBe(
        curve.exportPublicKey(rawKey, { format: 'pem' }),
      );
      const spki = curve.exportPublicKey(rawKey, { format: 'spki' });
      expect(String(openssl(spki, 'pkey', '-pubin', '-inform', 'DER'))).toBe(
        pem(publicKey, 'spki'),
      );
    });
  });

  test('names the cause of an error', () => {
    const cipher = { type: 'pkcs8', cipher: 'aes-128-cbc', passphrase: 'word' };
    for (const format of ['pem', 'der']) {
      expectInvalidKey(
        () => curve.importKey(privateKey.export({ ...cipher, format })),
        'encrypted',
      );
    }
    const jwks = [
      secretKey.export({ format: 'jwk' }),
      curve.exportPublicKey(rawKey, { format: 'jwk' }),
    ];
    for (const value of [
      pem(publicKey, 'spki'),
      der(publicKey, 'spki'),
      jwks[1],
      curve.exportPublicKey(rawKey),
    ]) {
      expectInvalidKey(
        () => curve.importKey(value),
        'is a public key, but a secret key is expected',
      );
    }
    for (const value of [
      pem(privateKey, 'pkcs8'),
      der(privateKey, 'pkcs8'),
      jwks[0],
      secretKey.export(),
    ]) {
      expectInvalidKey(
        () => curve.importPublicKey(value),
        'is a secret key, but a public key is expected',
      );
    }
    for (const other of STANDARD.filter((one) => one !== row)) {
      const pair = other.curve.keygen();
      const cause = `is a key for ${other.name}, not ${name}`;
      for (const format of ['jwk', 'pem']) {
        expectInvalidKey(() => curve.importKey(pair.secretKey.export({ format })), cause);
        expectInvalidKey(
          () => curve.importPublicKey(other.curve.exportPublicKey(pair.publicKey, { format })),
          cause,
        );
      }
    }
    const text = pem(privateKey, 'pkcs8');
    expectInvalidKey(() => curve.importKey(text + text), 'several');
    expectInvalidKey(() => curve.importKey(text.slice(0, -30)), 'truncated');
    expectInvalidKey(() => curve.importKey(text.replace('\nM', '\n*')), 'not base64');
    expectInvalidKey(() => curve.importKey(Buffer.from(`\ufeff${text}`, 'utf16le')), 'UTF-16');
    expectInvalidKey(() => curve.importKey({ keys: [jwks[0]] }), 'set of JWKs');
    expectInvalidKey(() => curve.importKey(JSON.stringify(jwks[0]).slice(0, -1)), 'not JSON');
    expectInvalidKey(() => curve.importKey(privateKey), 'KeyObject');
    expectInvalidKey(() => curve.importKey(secretKey.toBytes()), 'keygen');
    expectInvalidKey(() => curve.importKey(' '.repeat(2 ** 16) + text), '64 KiB');
    expectInvalidKey(() => curve.importKey(''), 'empty');
    expectCode(() => curve.importKey(5), 'ERR_INVALID_ARGUMENT', 'JWK');
    expectCode(() => secretKey.export({ format: 'spki' }), 'ERR_INVALID_ARGUMENT', "'pkcs8'");
  });

  test('rejects a public part that is not that of the secret', () => {
    const stranger = curve.keygen().publicKey;
    const { d } = secretKey.export({ format: 'jwk' });
    expectInvalidKey(
      () => curve.importKey({ ...curve.exportPublicKey(stranger, { format: 'jwk' }), d }),
      'does not match',
    );
    const plain = der(privateKey, 'pkcs8');
    const body = plain.subarray((plain[1] > 127 ? 3 : 2) + 3);
    const second = (key) => element(0x30, '020101', body, element(0xa0), element(0x81, '00', key));
    expect(imported(second(rawKey))).toBe(secretKey.export());
    expectInvalidKey(() => curve.importKey(second(stranger)), 'does not match');
    if (!isNist) return;
    plain.set(stranger, plain.length - stranger.length);
    expectInvalidKey(() => curve.importKey(plain), 'does not match');
  });
});

test('a number whose leading zeros were dropped is the same key', () => {
  const pair = p521
    .keygenMany(40)
    .find(({ secretKey, publicKey }) => !secretKey.toBytes()[0] && !publicKey[1]);
  const jwk = pair.secretKey.export({ format: 'jwk' });
  const dropFirstByte = (text) => Buffer.from(text, 'base64url').subarray(1).toString('base64url');
  expect(
    p521.importKey({ ...jwk, d: dropFirstByte(jwk.d), x: dropFirstByte(jwk.x) }).publicKey,
  ).toEqual(pair.publicKey);
  const sec1 = element(0x30, '020101', element(4, pair.secretKey.toBytes().subarray(1)));
  expect(p521.importKey(sec1).publicKey).toEqual(pair.publicKey);
  expectInvalidKey(() => p521.importPublicKey({ ...jwk, d: undefined, x: '' }), 'x has 0 bytes');
  expectInvalidKey(() => p256.importKey(sec1), '65 bytes');
  expectInvalidKey(() => x25519.importKey(sec1), 'a NIST curve');
});

test('a raw key is read as one, whatever its first bytes', () => {
  for (const start of ['302a3005', '0a05', '7b22', '0000', '2d2d2d2d2d424547494e20']) {
    const key = Uint8Array.fromHex(start.padEnd(64, '0063'));
    for (const form of [key, key.toHex(), key.toBase64(), Buffer.from(key.toHex())])
      expect(x25519.importPublicKey(form)).toEqual(key);
  }
});

test('keys of other algorithms are named', () => {
  for (const [cause, ...options] of [
    ['RSA', 'rsa', { modulusLength: 1024 }],
    ['Ed448', 'ed448'],
    ['secp256k1', 'ec', { namedCurve: 'secp256k1' }],
    ['another algorithm', 'ec', { namedCurve: 'brainpoolP256r1' }],
    [
      'has explicit curve parameters',
      'ec',
      { namedCurve: 'prime256v1', paramEncoding: 'explicit' },
    ],
  ]) {
    const { privateKey, publicKey } = generateKeyPairSync(...options);
    expectInvalidKey(() => p256.importKey(pem(privateKey, 'pkcs8')), cause);
    expectInvalidKey(() => p256.importPublicKey(der(publicKey, 'spki')), cause);
    if (cause === 'RSA') expectInvalidKey(() => ed25519.importKey(pem(privateKey, 'pkcs1')), cause);
    if (cause.length < 10)
      expectInvalidKey(() => p256.importKey(privateKey.export({ format: 'jwk' })), cause);
  }
});

test('a research curve has only its text', () => {
  for (const curve of [ecdh, m4698]) {
    const { secretKey, publicKey } = curve.keygen();
    expect(secretKey.export({ format: 'text' })).toBe(secretKey.export());
    expectCode(() => secretKey.export({ format: 'pem' }), 'ERR_INVALID_ARGUMENT', "'text'");
    expectCode(
      () => curve.exportPublicKey(publicKey, { format: 'jwk' }),
      'ERR_INVALID_ARGUMENT',
      "'text'",
    );
  }
});

function scratch() {
  const directory = mkdtempSync(`${tmpdir()}/formats-`);
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

describeWith(debianProgram('openssl'), "the openssl command's other files", () => {
  test('EC PARAMETERS may come first, and the point be compressed or missing', () => {
    const text = openssl('', 'ecparam', '-name', 'prime256v1', '-genkey');
    expect(String(text)).toMatch(/^-----BEGIN EC PARAMETERS/);
    const { publicKey } = p256.importKey(text);
    expect(p256.exportPublicKey(publicKey, { format: 'pem' })).toBe(
      pem(createPublicKey(createPrivateKey(text)), 'spki'),
    );
    for (const option of [['-conv_form', 'compressed'], ['-no_public']]) {
      expect(p256.importKey(openssl(text, 'ec', ...option)).publicKey).toEqual(publicKey);
    }
    expect(
      p256.importPublicKey(openssl(text, 'ec', '-pubout', '-conv_form', 'compressed')),
    ).toEqual(publicKey);
    expectInvalidKey(
      () => p256.importKey(openssl(text, 'ec', '-aes128', '-passout', 'pass:word')),
      'encrypted',
    );
    expectInvalidKey(() => p256.importKey(openssl(text, 'ec', '-conv_form', 'hybrid')), 'hybrid');
    expectInvalidKey(
      () => p256.importKey(openssl('', 'ecparam', '-name', 'prime256v1')),
      'contains no key',
    );
  });

  test('a certificate is named, and is passed over beside a key', () => {
    const file = `${scratch()}/key.pem`;
    const certificate = openssl(
      '',
      ...'req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout'.split(' '),
      file,
    );
    for (const value of [certificate, openssl(certificate, 'x509', '-outform', 'DER')]) {
      expectInvalidKey(() => ed25519.importPublicKey(value), 'certificate');
      expectInvalidKey(() => ed25519.importKey(value), 'certificate');
    }
    const { publicKey } = ed25519.importKey(Buffer.concat([certificate, readFileSync(file)]));
    expect(ed25519.importPublicKey(openssl(certificate, 'x509', '-pubkey', '-noout'))).toEqual(
      publicKey,
    );
  });
});

describeWith(debianProgram('ssh-keygen', 'openssh-client'), 'OpenSSH', () => {
  const made = (type) => {
    const file = `${scratch()}/id`;
    execFileSync('ssh-keygen', ['-q', '-t', type, '-N', '', '-C', 'a comment', '-f', file]);
    return [readFileSync(`${file}.pub`, 'utf8'), readFileSync(file, 'utf8')];
  };

  test('a line of ssh-ed25519 is imported', () => {
    const [line, secret] = made('ed25519');
    const key = Uint8Array.fromBase64(line.split(' ')[1]).slice(-32);
    for (const value of [
      ...asSaved(line),
      `restrict,command="a b" ${line}`,
      line.replace(' a comment', ''),
    ]) {
      expect(ed25519.importPublicKey(value)).toEqual(key);
    }
    expect(ed25519.importPublicKey(`# ${made('ed25519')[0]}${line}`)).toEqual(key);
    expectInvalidKey(() => ed25519.importPublicKey(`# ${line}`));
    expectInvalidKey(() => ed25519.importPublicKey(`@revoked * ${line}`), 'revoked');
    expectInvalidKey(() => ed25519.importPublicKey(line + line), 'several');
    expectInvalidKey(() => ed25519.importPublicKey(line.slice(0, 60)), 'truncated or changed');
    expectInvalidKey(() => x25519.importPublicKey(line), 'Ed25519, not X25519');
    expectInvalidKey(() => ed25519.importKey(line), 'is a public key');
    expectInvalidKey(() => ed25519.importKey(secret), 'OpenSSH');
    expectInvalidKey(() => ed25519.importPublicKey(made('ecdsa')[0]), 'another type');
  });
});
