/** The importers follow each format's grammar, and so select the key that other programs select. */
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { ed25519 } from 'curve9767/ed25519';
import { x25519 } from 'curve9767/montgomery';
import sodium from 'sodium-native';
import { afterAll, describe, expect, test } from 'vitest';
import { expectCode, seeded } from '../../support/apis.ts';
import { describeWith } from '../../support/needs.ts';
import { element, STANDARD } from '../../support/standard-curves.ts';
import { debianProgram } from '../../support/tools.ts';

const expectInvalidKey = (run, message) => expectCode(run, 'ERR_INVALID_KEY', message);

function createKeyEncodings(label) {
  const { secretKey, publicKey } = ed25519.keygen(seeded(label));
  const blob = Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), publicKey]);
  const pem = ed25519.exportPublicKey(publicKey, { format: 'pem' });
  return {
    secretKey,
    publicKey,
    pem,
    inlinePem: pem.replaceAll('\n', ''),
    secretPem: secretKey.export({ format: 'pem' }),
    jwk: JSON.stringify(ed25519.exportPublicKey(publicKey, { format: 'jwk' })),
    text: ed25519.exportPublicKey(publicKey),
    base64: blob.toBase64(),
    ssh: `ssh-ed25519 ${blob.toBase64()}`,
    fingerprint: createHash('sha256').update(blob).digest().toBase64({ omitPadding: true }),
  };
}

const [key, other] = ['key', 'other'].map(createKeyEncodings);
const wrapRfc4716 = (body) =>
  `---- BEGIN SSH2 PUBLIC KEY ----\n${body}\n---- END SSH2 PUBLIC KEY ----\n`;

const directory = mkdtempSync(`${tmpdir()}/key-grammar-`);
afterAll(() => rmSync(directory, { recursive: true }));

function runSshKeygen(flags, content) {
  writeFileSync(`${directory}/key.pub`, content, { mode: 0o600 });
  return spawnSync('ssh-keygen', [flags, `${directory}/key.pub`], { encoding: 'utf8' }).stdout;
}

const SSH_FILES = Object.entries({
  'PEM in the comment': `${key.ssh} ${other.inlinePem}`,
  'an SSH key in the comment': `${key.ssh} ${other.ssh}`,
  'a marker in the comment': `${key.ssh} not @revoked`,
  'an unbalanced quote in the comment': `${key.ssh} 5" disk`,
  'an SSH key in an option': `command="echo ${other.ssh} x" ${key.ssh}`,
  'an SSH key after an escaped quote': `command="a\\" ${other.ssh} \\"",no-pty ${key.ssh}`,
  'PEM in an option': `command="${other.inlinePem}" ${key.ssh}`,
  'PEM as a quoted option': `"${other.inlinePem} #" ${key.ssh} "`,
  'keys on comment lines': `# ${other.inlinePem}\n #${other.ssh}\n${key.ssh}\n# ${other.ssh}`,
  'a key after CR in a comment line': `# a\r${other.ssh}\n${key.ssh}`,
  'tabs and CRLF': `\r\n\t${key.ssh.replace(' ', '\t')}\r\n\r\n`,
  known_hosts: `[ssh-host.example]:22,192.0.2.1 ${key.ssh}`,
  'a host named like a key type': `ssh-host ${key.ssh}`,
});

const RFC4716_FILES = Object.entries({
  'no header': wrapRfc4716(key.base64),
  'a wrapped body': wrapRfc4716(`Subject: a\nComment: "b"\n${key.base64.replace(/.{40}/, '$&\n')}`),
  'a key in a continued header': wrapRfc4716(`Comment: a\\\n${other.base64}\n${key.base64}`),
  'PEM in a header': wrapRfc4716(`Comment: "${other.inlinePem}"\n${key.base64}`),
});

describe('SSH', () => {
  test.each(SSH_FILES)('a line with %s', (_, file) => {
    expect(ed25519.importPublicKey(file)).toEqual(key.publicKey);
  });

  test.each(RFC4716_FILES)('RFC 4716 with %s', (_, file) => {
    for (const newline of ['\n', '\r\n', '\r']) {
      const bytes = Buffer.from(`\ufeff${file.replaceAll('\n', newline)}`);
      expect(ed25519.importPublicKey(bytes)).toEqual(key.publicKey);
    }
  });

  test('known_hosts markers and allowed_signers options', () => {
    for (const prefix of ['@cert-authority *.example', 'a@example namespaces="git,file"']) {
      expect(ed25519.importPublicKey(`${prefix} ${key.ssh}`)).toEqual(key.publicKey);
    }
  });

  test('a malformed RFC 4716 file is named', () => {
    const file = wrapRfc4716(key.base64);
    expectInvalidKey(() => ed25519.importPublicKey(file.slice(0, -9)), 'truncated');
    expectInvalidKey(
      () => ed25519.importPublicKey(wrapRfc4716(key.base64.slice(0, -4))),
      'truncated',
    );
    expectInvalidKey(() => x25519.importPublicKey(file), 'Ed25519, not X25519');
  });
});

const FILES_WITHOUT_KEY = Object.entries({
  'an SSH key on a comment line': `# ${key.ssh}`,
  'PEM on a comment line': `# ${key.inlinePem}`,
  'PEM whose first line is a comment': `# ${key.pem}`,
  'PEM in the middle of a line': `see ${key.pem}`,
  'an SSH key in an option': `command="echo ${key.ssh} x"`,
  'an SSH key after an unterminated quote': `command="a ${key.ssh}`,
  'an SSH key in a sentence': `do not use ${key.ssh}`,
});

test.each(FILES_WITHOUT_KEY)('%s is not a key', (_, file) => {
  expectInvalidKey(() => ed25519.importPublicKey(file), 'a key must start its line');
});

describeWith(debianProgram('ssh-keygen', 'openssh-client'), 'ssh-keygen', () => {
  const listFingerprints = (file) =>
    runSshKeygen('-lf', `${file}\n`).match(/(?<=^256 SHA256:)\S+/gm);

  test.each(SSH_FILES)('selects the same key from a line with %s', (_, file) => {
    expect(listFingerprints(file)).toEqual([key.fingerprint]);
  });

  test.each(FILES_WITHOUT_KEY)('finds no key in %s', (_, file) => {
    expect(listFingerprints(file)).toBeNull();
  });

  test.each(RFC4716_FILES)('selects the same key from RFC 4716 with %s', (_, file) => {
    expect(runSshKeygen('-if', file).trim()).toBe(key.ssh);
  });

  test('writes RFC 4716 that imports', () => {
    expect(ed25519.importPublicKey(runSshKeygen('-ef', key.ssh))).toEqual(key.publicKey);
  });
});

describe('several keys are an error', () => {
  const listFormats = ({ pem, ssh, jwk, text, base64 }) => [
    pem,
    ssh,
    jwk,
    text,
    wrapRfc4716(base64),
  ];

  test('in any two formats', () => {
    for (const first of listFormats(key)) {
      for (const second of listFormats(other)) {
        for (const newline of ['\n', '\r']) {
          const file = `${first.trim()}\n${second}`.replaceAll('\n', newline);
          expect(() => ed25519.importPublicKey(file), file).toThrow(/pass one/);
        }
      }
    }
  });

  test('in text that only one format would ignore', () => {
    for (const file of [
      `-----BEGIN NOTE-----\n${other.ssh}\n-----END NOTE-----\n${key.pem}`,
      `command="\r${other.inlinePem}\r#" ${key.ssh}`,
      key.jwk.replace('{', `{"\\u0078":"${JSON.parse(other.jwk).x}",`),
    ]) {
      expectInvalidKey(() => ed25519.importPublicKey(file), 'several keys');
    }
    expectInvalidKey(() => ed25519.importPublicKey(`command="\r${other.ssh} " ${key.ssh}`));
  });

  test("unless they are one pair's secret and public key", () => {
    for (const file of [key.secretPem + other.pem, other.pem + key.secretPem]) {
      expectInvalidKey(() => ed25519.importKey(file), 'several keys');
      expectInvalidKey(() => ed25519.importPublicKey(file), 'several keys');
    }
    expect(ed25519.importKey(key.pem + key.secretPem).publicKey).toEqual(key.publicKey);
    expect(ed25519.importPublicKey(key.secretPem + key.pem)).toEqual(key.publicKey);
  });
});

test('other members of a JWK do not replace its key', () => {
  const jwk = key.secretKey.export({ format: 'jwk' });
  const nested = other.secretKey.export({ format: 'jwk' });
  const members = {
    kid: `\\", "d": "${nested.d}`,
    pem: other.secretPem,
    nested,
    list: ['d', nested],
  };
  for (const object of [
    { ...jwk, ...members },
    { ...members, ...jwk },
  ]) {
    expect(ed25519.importKey(JSON.stringify(object, null, 1)).publicKey).toEqual(key.publicKey);
  }
});

test("PEM imports with an environment variable's quotes and escapes", () => {
  for (const quote of ['"', "'"]) {
    const value = quote + key.secretPem.replaceAll('\n', '\\r\\n') + quote;
    expect(ed25519.importKey(value).publicKey).toEqual(key.publicKey);
  }
});

test("NaCl's secret key imports only if its halves match", () => {
  // Some seeds start as DER, a JWK, PEM or a comment does.
  for (const start of ['', '303e0201', '7b22', '2d2d2d2d2d424547494e20', '23', '0a']) {
    const seed = Buffer.concat([Buffer.from(start, 'hex'), seeded(start)], 32);
    const [publicKey, naclKey] = [Buffer.alloc(32), Buffer.alloc(64)];
    sodium.crypto_sign_seed_keypair(publicKey, naclKey, seed);
    for (const value of [naclKey, naclKey.toHex(), Buffer.from(`${naclKey.toBase64()}\n`)]) {
      expect(ed25519.importKey(value).secretKey.toBytes()).toEqual(Uint8Array.from(seed));
    }
    expectInvalidKey(() => x25519.importKey(naclKey));
  }
  const mismatched = Buffer.concat([key.secretKey.toBytes(), other.publicKey]);
  for (const value of [mismatched, mismatched.toBase64()]) {
    expectInvalidKey(() => ed25519.importKey(value), 'does not match');
  }
  const pkcs8Base64 = Buffer.from(key.secretKey.export({ format: 'pkcs8' }).toBase64());
  expect(pkcs8Base64).toHaveLength(64);
  expect(ed25519.importKey(pkcs8Base64).publicKey).toEqual(key.publicKey);
});

describe.each(STANDARD)('PKCS #8 of $name', ({ curve }) => {
  const { secretKey, publicKey } = curve.keygen();
  const pkcs8 = secretKey.export({ format: 'pkcs8' });
  const content = pkcs8.subarray(pkcs8[1] > 127 ? 3 : 2);
  const indefiniteBer = Buffer.concat([Buffer.of(0x30, 0x80), content, Buffer.of(0, 0)]);

  test('may tag its public key explicitly', () => {
    const encodeVersion2 = (bytes) =>
      element(0x30, '020101', content.subarray(3), element(0xa1, element(3, '00', bytes)));
    expect(curve.importKey(encodeVersion2(publicKey)).publicKey).toEqual(publicKey);
    expectInvalidKey(() => curve.importKey(encodeVersion2(curve.keygen().publicKey)), 'not match');
  });

  test('in BER is named as BER', () => {
    const algorithmEnd = 5 + content[4];
    for (const ber of [
      indefiniteBer,
      Buffer.concat([Buffer.of(0x30, 0x82, 0, content.length), content]),
      Buffer.concat([Buffer.of(0x30, 0x84, 0, 0, 0, content.length), content]),
      element(0x30, '02810100', content.subarray(3)),
      element(
        0x30,
        content.subarray(0, algorithmEnd),
        element(0x24, content.subarray(algorithmEnd)),
      ),
    ]) {
      expectInvalidKey(() => curve.importKey(ber), 'is BER');
    }
  });

  describeWith(debianProgram('openssl'), 'in BER', () => {
    test("imports after the error message's command", () => {
      const converted = execFileSync('openssl', ['pkey', '-inform', 'DER'], {
        input: indefiniteBer,
      });
      expect(curve.importKey(converted).publicKey).toEqual(publicKey);
    });
  });
});

describeWith(debianProgram('openssl'), 'openssl', () => {
  const readWithOpenssl = (input) =>
    String(spawnSync('openssl', ['pkey', '-pubin'], { input }).stdout);

  test('also requires PEM to start a line', () => {
    const file = `# Title\n${key.pem}Trailer\n`;
    expect(readWithOpenssl(file)).toBe(key.pem);
    expect(ed25519.importPublicKey(file)).toEqual(key.publicKey);
    for (const [, content] of FILES_WITHOUT_KEY) expect(readWithOpenssl(content)).toBe('');
  });
});
