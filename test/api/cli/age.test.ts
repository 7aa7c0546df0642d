/** The command with age files, against Debian's `age`. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { ecdh } from 'curve9767';
import { age } from 'curve9767/age';
import { x25519 } from 'curve9767/montgomery';
import { describe, expect, test } from 'vitest';
import { encodeBech32, IDENTITY, RECIPIENT } from '../../support/age.ts';
import { list, seeded } from '../../support/apis.ts';
import { CLI, TIMEOUT_MILLISECONDS, workspace } from '../../support/cli.ts';
import { DATA, FILES, SMALL_FILES } from '../../support/cli-fixtures.ts';
import { describeWith } from '../../support/needs.ts';
import { debianProgram } from '../../support/tools.ts';

const encryptWithPassphrase = (text, armor) =>
  age().encrypt(Buffer.from(text), { passphrase: 'née pass ', workFactor: 10, armor });
const helloFile = await age(x25519).encrypt(Buffer.from('hello\n'), { recipients: [RECIPIENT] });
const AGE_FILES = {
  ...SMALL_FILES,
  'a.key': `# public key: ${RECIPIENT}\r\n${IDENTITY}\r\n`,
  'a.pub': RECIPIENT,
  'other.key': `${x25519.keygen().secretKey.export({ format: 'age' })}\n${ecdh.keygen().secretKey.export()}\n`,
  pass: 'née pass \n',
  'hello.age': helloFile,
  'hello.pass': await encryptWithPassphrase('hello\n', true),
  's.locked': await encryptWithPassphrase(SMALL_FILES['s.key'], false),
  'a.locked': await encryptWithPassphrase(IDENTITY, true),
};

describeWith(debianProgram('age'), "with Debian's age", () => {
  test('keys and files pass in both directions', () => {
    workspace({ ...AGE_FILES, data: DATA }).expectSuccess(`
      curve9767 keygen encrypt ours.key --algorithm X25519 --out ours.pub
      age-keygen -y ours.key | cmp - ours.pub
      age-keygen -o theirs.key 2>/dev/null
      curve9767 public theirs.key > theirs.pub
      (echo '# the team'; cat ours.pub theirs.pub) > team
      curve9767 encrypt --to e.pub --recipient=${RECIPIENT} -R team data -o box
      for key in a ours theirs; do age -d -i $key.key box | cmp - data; done
      curve9767 decrypt --key other.key --key e.key box --out - | cmp - data
      curve9767 -e -a -r ours.pub < data | age -d -i ours.key | cmp - data
      age -R team data | curve9767 -d -i theirs.key | cmp - data
      age -a -R team data | sed 's/$/\\r/' | curve9767 --decrypt --identity ours.key --output back
      cmp back data`);
  });
});

test('only one Curve9767 recipient without armor gets a sealed stream, which any of several keys opens', () => {
  const { ok } = workspace({ ...AGE_FILES, 'data.box': FILES['data.box'] });
  expect(String(ok('encrypt -R e.pub hello -o -'))).toMatch(/^c9767box/);
  expect(String(ok('encrypt -r e.pub -a hello -o -'))).toMatch(/^-----BEGIN AGE/);
  expect(String(ok('encrypt -r e.pub -r e.pub hello -o -'))).toMatch(/^age-encryption/);
  expect(String(ok('-d -i other.key -i e.key -i other.key hello.box'))).toBe('hello\n');
  expect(ok('-d -i other.key -i e.key -i other.key data.box').equals(DATA)).toBe(true);
});

test.each([
  ['mlkem768x25519', /^age1pq1/],
  ['mlkem768curve9767', /^curve9767-mlkem768curve9767-public1-/],
])(
  'a key for %s encrypts an age file, but not together with a classical key',
  (algorithm, prefix) => {
    const { ok, expectRejection } = workspace(AGE_FILES);
    const recipient = String(ok(`keygen encrypt key --algorithm ${algorithm}`)).trim();
    expect(recipient).toMatch(prefix);
    expect(String(ok('-d -i key', ok(`-e -r ${recipient} hello`)))).toBe('hello\n');
    expectRejection(
      `-e -r ${recipient} -r a.pub hello -o new`,
      /the recipients must be all post-quantum or all classical/,
    );
  },
);

test('every command that reads a key opens an encrypted key file', async () => {
  const { ok, read, mode, write } = workspace(AGE_FILES);
  for (const command of [
    'public KEY',
    'sign --key KEY hello --out -',
    'header KEY --name k --secret',
    'image --key KEY --product p --image-version 1 hello --out -',
  ])
    expect(ok(`${command.replace('KEY', 's.locked')} --passphrase-file pass`)).toEqual(
      ok(command.replace('KEY', 's.key')),
    );
  expect(String(ok('-d -i a.locked -i a.locked --passphrase-file - hello.age', 'née pass '))).toBe(
    'hello\n',
  );

  write('saved', '\ufeffnée pass \r\n\r\n');
  const publicKey = String(ok('keygen encrypt new.key --passphrase-file saved')).trim();
  const plaintext = await age().decrypt(read('new.key'), { passphrase: 'née pass ' });
  expect(ecdh.exportPublicKey(ecdh.importKey(plaintext).publicKey)).toBe(publicKey);
  expect(mode('new.key')).toBe(0o600);
});

describe('an error names its cause, and changes no file', () => {
  const { expectRejection } = workspace({
    ...AGE_FILES,
    wrong: 'née pass',
    blank: '\n',
    lines: 'a\nb\n',
    wide: Buffer.from('pass', 'utf16le'),
    'truncated.age': helloFile.subarray(0, -1),
    'typo.pub': `${RECIPIENT}\n# a comment\n${RECIPIENT.slice(0, -1)}\n`,
    'many.pub': list(1025, () => RECIPIENT).join('\n'),
  });

  test.each([
    ['-d -i other.key hello.age -o new', /no identity matches/, 1],
    ['-d -i a.key hello.box -o new', /sealed stream.*no identity matches/, 1],
    ['-d --passphrase-file wrong hello.pass -o new', /passphrase is incorrect/, 1],
    ['-d -i a.key hello.pass -o new', /encrypted with a passphrase/, 1],
    ['-d -i a.key hello -o new', /"hello".*not an age file/, 1],
    ['-d hello -o new', /"hello".*not an age file/, 1],
    ['-d -i a.key truncated.age -o hello --force', /truncated/, 1],
    ['decrypt hello.age --out new', /requires --key/],
    ['decrypt hello.box --out new', /requires --key/],
    ['-d -i a.pub hello.age', /is a public key/],
    ['-d -i hello.age hello.age', /encrypted to recipients, but a key is expected/],
    [`-d -i ${IDENTITY} hello.age`, /never an argument/],
    ['public s.locked --passphrase-file wrong', /"s.locked".*passphrase is incorrect/],
    ['sign --key a.key hello', /is an age key/],
    [
      ['-e', '-r', 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 me', 'hello'],
      /unsupported recipient type: it is an SSH key/,
    ],
    [
      `-e -r ${encodeBech32('age1yubikey', seeded(1, 33))} hello`,
      /unsupported recipient type: it is for an age plugin/,
    ],
    [`-e -r ${RECIPIENT.slice(0, -3)} hello`, /the public key was truncated or changed/],
    ['-e -R typo.pub hello', /key 2 of "typo.pub" was truncated/],
    ['-e -R many.pub hello', /limit of 1024 keys/],
    ['-e -r a.key hello', /is a secret key/],
    ['-e -r a.locked hello', /is an encrypted file/],
    ['-e -r a.pub -p hello', /not both/],
    ['-e hello', /requires --to/],
    ['-e -d hello', /cannot both/],
    ['-e --passphrase=secret hello', /does not take an argument/],
    ['-e --passphrase-file blank hello -o new', /is empty/],
    ['-e --passphrase-file lines hello -o new', /several lines/],
    ['-e --passphrase-file wide hello -o new', /UTF-16/],
    ['-e --passphrase-file pass hello -o pass --force', /the same file/],
    ['-e --passphrase-file -', /the same stream/],
    ['keygen sign k --algorithm x25519', /must be curve9767 for keygen sign/],
    ['keygen encrypt k --algorithm rsa', /must be curve9767 or x25519/],
  ])('%j', (words, message, status) => expectRejection(words, message, status));
});

test('without a terminal, a passphrase must come from a file', async () => {
  const child = workspace(AGE_FILES).start('-d hello.pass', { detached: true });
  expect(String(await once(child.stderr, 'data'))).toMatch(/no terminal: give --passphrase-file/);
});

describeWith(
  { ...debianProgram('script', 'bsdutils'), ...debianProgram('age') },
  'on a terminal',
  () => {
    /** Types each response at its prompt. Returns what the terminal received. */
    async function runDialog({ cwd }, command, ...responses) {
      const script = `${command.replace('curve9767', `"${process.execPath}" "${CLI}"`)}; echo "status $?"; stty -a`;
      const child = spawn('script', ['-qec', script, '/dev/null'], {
        cwd,
        timeout: TIMEOUT_MILLISECONDS,
        env: { ...process.env, SHELL: '/bin/sh' },
      });
      let [screen, responseCount] = ['', 0];
      for await (const chunk of child.stdout) {
        screen += chunk;
        if (
          screen.match(/passphrase[^:\n]*: /gi)?.length > responseCount &&
          responseCount < responses.length
        )
          child.stdin.write(responses[responseCount++]);
      }
      expect(screen).toMatch(/ icanon .* echo /);
      return screen;
    }

    test('a passphrase is confirmed, can be edited, is not echoed, and is what age expects', async () => {
      const directory = workspace(AGE_FILES);
      const screen = await runDialog(
        directory,
        'curve9767 -e -p -o box < hello',
        'typo\x15hiddené\x7fé\r',
        'hiddené\r',
      );
      expect(screen).toContain('status 0');
      expect(screen).not.toContain('hidden');
      expect(await runDialog(directory, 'age -d box', 'hiddené\r')).toMatch(/hello\s+status 0/);
      expect(await runDialog(directory, 'cat hello.pass | curve9767 -d', 'née pass \r')).toMatch(
        /hello\s+status 0/,
      );
    });

    test.each([
      ['a mismatch', ['a\r', 'b\r'], /do not match\s+status 2/],
      ['an empty passphrase', ['\r', '\r'], /is empty\s+status 2/],
      ['an arrow key', ['a\x1b[D\r'], /control character.*\s+status 2/],
      ['Ctrl-D', ['\x04'], /status 2/],
      ['Ctrl-C', ['a\x03'], /status 130/],
    ])('%s writes no key, and restores the terminal', async (_, responses, expected) => {
      const directory = workspace();
      expect(
        await runDialog(directory, 'curve9767 keygen sign key -p --out pub', ...responses),
      ).toMatch(expected);
      expect(readdirSync(directory.cwd)).toEqual([]);
    });
  },
);
