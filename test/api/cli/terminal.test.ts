import { expect, test } from 'vitest';
import { workspace } from '../../support/cli.ts';
import { FILES, SMALL_FILES, sealBytes } from '../../support/cli-fixtures.ts';
import { describeWith } from '../../support/needs.ts';
import { debianProgram } from '../../support/tools.ts';

/** Runs `script` on a new pseudo-terminal. `stdout` is what that terminal receives. */
const runOnTerminal = (script, files = SMALL_FILES, typed = '') =>
  workspace({ ...files, script, typed }).runShell(
    "script -qec 'stty -opost; . ./script' /dev/null <typed",
  );

describeWith(debianProgram('script', 'bsdutils'), 'on a terminal', () => {
  const DECRYPT = 'curve9767 decrypt --key e.key box --out - 2>errors';
  const LONG_TEXT = 'né 🔑\tline\r\n'.repeat(20_000);

  test.each([
    ['encrypt --to e.pub hello --out -', 'is binary'],
    ['encrypt --to e.pub hello --out /dev/tty', 'is binary'],
    ['sign --key s.key hello --raw --out -', 'is binary'],
    ['sign --key s.key hello --raw --out /dev/stderr', 'is binary'],
    ['header s.key --name k --secret', 'is secret'],
    ['header s.key --name k --secret --out /dev/tty --force', 'is secret'],
    ['keygen sign /dev/stdout --out pub --force', 'is not a regular file'],
  ])('`%s` prints only an error', (command, message) => {
    const { status, stdout } = runOnTerminal(`curve9767 ${command}`);
    expect([status, stdout]).toEqual([2, expect.stringMatching(`^curve9767: .*${message}.*\n$`)]);
  });

  test.each([
    ['binary data', FILES.data],
    ['an escape sequence', 'a\x1b]0;title\x07'],
    ['a C1 control', 'a\u009b2J'],
    ['a backspace', 'a\bb'],
    ['a CR that overwrites a line', 'a\rb'],
    ['such a CR at the end of a record', `${'a'.repeat(65_535)}\rb`],
    ['a final CR', 'a\r'],
    ['a truncated UTF-8 character', Buffer.of(0x61, 0xc3)],
    ['a NUL after several records of text', `${LONG_TEXT}\0`],
    ['more than 64 MiB of text', Buffer.alloc(2 ** 26 + 1, 'a')],
  ])('decrypt prints nothing of %s', async (_, plaintext) => {
    const { status, stdout } = runOnTerminal(DECRYPT, {
      ...SMALL_FILES,
      box: await sealBytes(plaintext),
    });
    expect([status, stdout.length]).toEqual([2, 0]);
  });

  test.each([
    ['text whose characters span records', LONG_TEXT],
    ['a CRLF that spans records', `${'a'.repeat(65_535)}\r\n`],
    ['an empty file', ''],
  ])('decrypt prints %s', async (_, plaintext) => {
    const result = runOnTerminal(DECRYPT, { ...SMALL_FILES, box: await sealBytes(plaintext) });
    expect(result).toMatchObject({ status: 0, stdout: plaintext });
  });

  test('a signature is printed as text, with a key that is typed', () => {
    const typed = `${FILES['s.key']}\n\x04`;
    const { status, stdout } = runOnTerminal('curve9767 sign --key - data --out -', FILES, typed);
    expect([status, stdout]).toEqual([0, expect.stringContaining(FILES['data.sig'])]);
  });

  test('a slow input shows progress', () => {
    const script = '(sleep 2; cat data) | curve9767 sign --key s.key - --out new';
    expect(runOnTerminal(script, FILES).stdout).toMatch(/\d+ MiB/);
  });
});
