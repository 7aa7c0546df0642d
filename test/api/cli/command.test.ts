import { hash } from 'node:crypto';
import { linkSync, mkdirSync, symlinkSync } from 'node:fs';
import { backend, ecdh, schnorr } from 'curve9767';
import { describe, expect, test } from 'vitest';
import manifest from '../../../package.json';
import { workspace } from '../../support/cli.ts';
import { DATA, FILES, openSealed, SIGNATURE } from '../../support/cli-fixtures.ts';

const flipBit = (bytes, index) => Buffer.from(bytes).fill(bytes[index] ^ 1, index, index + 1);

test('--help lists every command, and --version and info are right', () => {
  const { ok } = workspace();
  const listed = String(ok('--help')).match(/(?<=^curve9767 )\w+/gm);
  expect(listed.join(' ')).toBe('keygen public sign verify image encrypt decrypt header info');
  expect(String(ok('--version'))).toBe(`${manifest.version}\n`);
  expect(String(ok('info'))).toContain(`Back end: ${backend().name}\nWhy: ${backend().reason}`);
});

test.each([
  ['sign', schnorr],
  ['encrypt', ecdh],
])('keygen %s makes a private file that the library reads', (job, scheme) => {
  const { ok, read, mode } = workspace();
  const printed = String(ok(`keygen ${job} k`));
  const { publicKey } = scheme.importKey(read('k', 'utf8'));
  expect(printed).toBe(`${scheme.exportPublicKey(publicKey)}\n`);
  expect(String(ok('public k'))).toBe(printed);
  expect(mode('k')).toBe(0o600);
  expect(String(ok(`keygen ${job} k --force`))).not.toBe(printed);
  expect(mode('k')).toBe(0o600);
});

describe('its files are those of the library', () => {
  test('signatures, in both forms, from a file and from a pipe', () => {
    const { ok, read } = workspace({ ...FILES, copy: DATA });
    ok('sign --key s.key copy');
    expect(read('copy.sig', 'utf8')).toBe(FILES['data.sig']);
    ok('sign --key s.key copy --raw --force');
    expect(read('copy.sig')).toEqual(SIGNATURE);
    ok('verify --key s.pub copy');
    expect(String(ok('sign --key s.key -', DATA))).toBe(FILES['data.sig']);
    ok(`verify --key ${FILES['s.pub']} - --signature data.sig`, DATA);
  });

  test.each([0, 65_536, DATA.length])('%i encrypted bytes', async (length) => {
    const plain = DATA.subarray(0, length);
    const { ok, read, mode } = workspace({ ...FILES, plain });
    ok('encrypt --to e.pub plain --out box');
    const opened = await openSealed(read('box'));
    ok('decrypt --key e.key box --out back');
    const piped = ok('decrypt --key e.key - --out -', ok('encrypt --to e.pub - --out -', plain));
    for (const result of [opened, read('back'), piped]) expect(result.equals(plain)).toBe(true);
    expect(mode('back')).toBe(0o600);
  });
});

test.each([
  ['a byte-order mark and CRLF', (line) => `\ufeff${line}\r\n`],
  ['upper case', (line) => line.toUpperCase()],
  ['blank lines and comments', (line) => `\n# née ${'x'.repeat(90)}\n\n  ${line} # mine\n\n`],
])('keys and signatures may have %s', (_, saved) => {
  const { ok, write } = workspace(FILES);
  for (const name of ['s.key', 's.pub', 'data.sig']) write(name, saved(FILES[name].trim()));
  expect(String(ok('sign --key s.key data --out -'))).toBe(FILES['data.sig']);
  ok('verify --key s.pub data');
});

describe('an error names its cause, and changes no file', () => {
  const changeLastDigit = (text) => text.replace(/.$/, (last) => (last === '0' ? '1' : '0'));
  const { expectRejection, path } = workspace({
    ...FILES,
    changed: flipBit(DATA, 5),
    'changed.box': flipBit(FILES['data.box'], 2 ** 21),
    'truncated.box': FILES['data.box'].subarray(0, 43 + 20 * 65_552),
    'truncated.sig': FILES['data.sig'].slice(0, 100),
    'typo.key': changeLastDigit(FILES['s.key']),
    'wide.key': Buffer.from(`\ufeff${FILES['s.key']}`, 'utf16le'),
    'two.pub': `${FILES['s.pub']}\n${FILES['s.pub']}`,
    'other.key': ecdh.keygen().secretKey.export(),
    empty: '# nothing\n',
  });
  mkdirSync(path('directory'));
  symlinkSync('data', path('soft'));
  linkSync(path('data'), path('hard'));

  test.each([
    ['verify --key s.pub changed --signature data.sig', /bad signature: "changed"/, 1],
    ['verify --key s.pub data --signature truncated.sig', /was truncated or changed/, 1],
    ['decrypt --key e.key changed.box --out new', /"changed.box"/, 1],
    ['decrypt --key e.key truncated.box --out data --force', /"truncated.box"/, 1],
    ['decrypt --key other.key data.box --out new', /"data.box"/, 1],
    ['decrypt --key e.key data --out new', /"data"/, 1],
    ['keygen sign s.key', /exists: give --force/],
    ['sign --key s.key data', /exists: give --force/],
    ['encrypt --to e.pub data --out data.box', /exists: give --force/],
    ...['data', 'soft', 'hard', 'e.pub'].map((out) => [
      `encrypt --to e.pub data --out ${out} --force`,
      /the same file/,
    ]),
    ['sign --key s.key data --out s.key --force', /the same file/],
    ['encrypt --to e.pub missing --out new', /cannot read "missing": no such file/],
    ['encrypt --to e.pub directory --out new', /it is a directory/],
    ['encrypt --to e.pub data --out missing/new', /cannot write "missing\/new"/],
    ['encrypt --to e.pub data --out /dev/full', /no space left on device/],
    ['encrypt --to s.pub data --out new', /for signing, but one for encryption/],
    ['encrypt --to e.key data --out new', /is a secret key/],
    ['sign --key s.pub changed', /is a public key/],
    ['sign --key typo.key changed', /"typo.key".*checksum/],
    ['sign --key wide.key changed', /UTF-16/],
    ['sign --key empty changed', /is empty/],
    ['sign --key data changed', /too long/],
    ['sign --key /dev/zero changed', /too long/],
    ['verify --key two.pub data', /has 2 lines/],
    [`verify --key ${changeLastDigit(FILES['s.pub'])} data`, /the public key.*checksum/],
    [`sign --key ${FILES['s.key']} changed`, /never an argument/],
    ['keygen sign -', /never printed/],
    ['keygen both k', /for sign or encrypt/],
    ['sign data', /requires --key/],
    ['sign --key s.key --to e.pub changed', /has no option --to/],
    ['sign --key s.key changed data', /too many/],
    ['header s.pub --name a;b', /must be a C identifier/],
    ['header s.pub --name int', /reserves int/],
    ['header s.pub --name k --secret', /requires the file of a secret key/],
    ['header s.pub --name k --prepared small', /for a key for encryption/],
    ['\x1b[2J', /"\\u001b\[2J" is not one of/],
  ])('%j', (words, message, status) => expectRejection(words, message, status));
});

test('only --secret puts a secret in a header', () => {
  const { ok, read, mode } = workspace(FILES);
  expect(ok('header s.key --name k')).toEqual(ok('header s.pub --name k'));
  ok('header s.key --name k --secret --out k.h');
  expect(read('k.h', 'utf8')).toMatch(/k_seed\[32] = \{(\s+0x01,){32}\s+}/);
  expect(mode('k.h')).toBe(0o600);
});

// Regenerating a committed header must not change it. This key's tables have a coefficient of -4884,
// which another sequence of field operations would store as 4883.
test.each([
  ['small', '1e577bcc91464e614de1cec5f9029c3e09fd580f27b21d4297373f96958c850f'],
  ['medium', 'ae580ed2a75bf0d62675272a21ba739f9a00c10e2ecd73996f692ec6b628e2f0'],
  ['large', '114e36022ce66e5fd9c70c326ae009dde85c2179988fced3b7ac78cd0b9a142a'],
])('--prepared %s writes the same header as earlier versions', (size, expectedDigest) => {
  const publicKey = ecdh.exportPublicKey(ecdh.keygen(new Uint8Array(32).fill(1)).publicKey);
  const header = workspace().ok(`header ${publicKey} --name k --prepared ${size}`);
  expect(hash('sha256', header)).toBe(expectedDigest);
});
