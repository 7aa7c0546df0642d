/** The command with ambiguous arguments, damaged age files and keys of another algorithm. */
import { age } from 'curve9767/age';
import { hpke } from 'curve9767/hpke';
import { mlkem768Curve9767, mlkem768X25519 } from 'curve9767/hybrid';
import { x25519 } from 'curve9767/montgomery';
import { describe, expect, test } from 'vitest';
import { formatArmor, IDENTITY, RECIPIENT } from '../../support/age.ts';
import { workspace } from '../../support/cli.ts';
import { DATA, SMALL_FILES } from '../../support/cli-fixtures.ts';
import { through } from '../../support/protocols.ts';

const FILES = { ...SMALL_FILES, 'a.key': IDENTITY, pass: 'secret' };

test('a file that is named like a recipient does not replace that recipient', () => {
  const { ok } = workspace({
    ...FILES,
    [RECIPIENT]: x25519.exportPublicKey(x25519.keygen().publicKey),
    age1team: RECIPIENT,
  });
  for (const argument of [RECIPIENT, 'age1team'])
    expect(String(ok('-d -i a.key', ok(`-e -r ${argument} hello`)))).toBe('hello\n');
});

test('without a command, an option that only encrypts implies -e, as in age', () => {
  const { ok, expectRejection } = workspace({ ...FILES, team: RECIPIENT });
  ok(`-r ${RECIPIENT} -o hello.age hello`);
  expect(String(ok('-d -i a.key hello.age'))).toBe('hello\n');
  expect(String(ok('-d -i a.key', ok('-a -R team', 'piped')))).toBe('piped');
  expect(String(ok('-p --passphrase-file pass hello'))).toMatch(/^age-encryption.*\n-> scrypt /);
  expectRejection('encrpyt --to team hello --out new', /"encrpyt" is not one of/);
  expectRejection('encrypt --to team --out new', /too few arguments/);
});

describe('a damaged file with a passphrase is reported as damaged', async () => {
  const options = { passphrase: FILES.pass, workFactor: 10 };
  const file = Buffer.from(await age().encrypt(Buffer.from(FILES['s.key']), options));
  const armor = formatArmor(file);

  test.each([
    ['CRLF', Buffer.from(file.toString('latin1').replaceAll('\n', '\r\n'), 'latin1'), /to CRLF/],
    ['truncated', file.subarray(0, 28), /is truncated/],
    ['armor on one line', armor.replaceAll('\n', ' '), /a line break must follow/],
    ['indented armor', armor.replace(/^/gm, '  '), /armor is malformed/],
  ])('%s', (_, damaged, message) => {
    const { expectRejection } = workspace({ ...FILES, damaged });
    expectRejection('-d damaged --passphrase-file pass', message, 1);
    expectRejection('public damaged --passphrase-file pass', message);
  });
});

test('a hybrid key that is given for signing is named', () => {
  const { expectRejection } = workspace({
    ...FILES,
    'hybrid.key': mlkem768Curve9767.keygen().secretKey.export(),
  });
  expectRejection('sign --key hybrid.key hello', /is a key for mlkem768curve9767/);
});

test.each([
  ['x25519', x25519],
  ['mlkem768x25519', mlkem768X25519],
  ['mlkem768curve9767', mlkem768Curve9767],
])("the library's sealed stream for %s is decrypted with its key", async (kind, scheme) => {
  const { secretKey, publicKey } = scheme.keygen();
  const seal = (data) => through(hpke(scheme).sealStream(publicKey), [data]);
  const otherKey = scheme.keygen().secretKey.export();
  const { ok, expectRejection } = workspace({
    ...FILES,
    keys: [FILES['e.key'], otherKey, secretKey.export(), otherKey].join('\n'),
    long: await seal(DATA),
    short: await seal(Buffer.from('hello')),
  });
  expect(ok('-d -i keys long').equals(DATA)).toBe(true);
  expect(String(ok('-d -i keys short'))).toBe('hello');
  expectRejection('-d -i e.key short', new RegExp(`sealed stream for ${kind}: no identity`), 1);
});
