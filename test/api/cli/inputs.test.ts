import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test, vi } from 'vitest';
import { TIMEOUT_MILLISECONDS, waitForExit, workspace } from '../../support/cli.ts';
import { DATA, FILES, openSealed, SMALL_FILES, sealBytes } from '../../support/cli-fixtures.ts';

const SIGN = 'curve9767 sign --key s.key --out -';

test.each([
  `cat data | ${SIGN} /dev/stdin`,
  `${SIGN} /proc/self/fd/3 3<data`,
  `${SIGN} <(cat data)`,
  `mkfifo fifo; cat data >fifo & ${SIGN} fifo`,
  `cat hello data >both; { read -r line; ${SIGN} -; } <both`,
  `exec 3<data; cat <&3 >/dev/null; ${SIGN} /dev/fd/3`,
  'cat data | curve9767 sign --key <(cat s.key) -',
  'mkfifo fifo; cat s.key >fifo & exec <fifo; wait; curve9767 sign --key /dev/stdin data --out -',
])('reads all the data of `%s`', (script) => {
  expect(workspace(FILES).expectSuccess(script)).toBe(FILES['data.sig']);
});

test('reads a socket through /dev/stdin', () => {
  const { ok } = workspace(SMALL_FILES);
  expect(String(ok('sign --key s.key /dev/stdin --out /dev/stdout', DATA))).toBe(FILES['data.sig']);
});

test.each(['/proc/version', '/sys/devices/system/cpu/possible', '/dev/null'])(
  'reads %s to its end, whatever size stat reports',
  async (path) => {
    const { expectSuccess, read } = workspace(SMALL_FILES);
    expectSuccess(`curve9767 encrypt --to e.pub - --out box <${path}`);
    expect(await openSealed(read('box'))).toEqual(fs.readFileSync(path));
  },
);

describe('rejects', () => {
  const { expectFailure, expectSuccess, path } = workspace(SMALL_FILES);
  expectSuccess('mkfifo fifo; ln -s /dev/stdin link');

  test.each([
    'cat s.key | curve9767 sign --key /dev/stdin - --out new',
    'cat s.key | curve9767 sign --key - /proc/self/fd/0 --out new',
    'cat s.key | curve9767 sign --key - - --out new',
    'curve9767 sign --key /dev/stdin - --out new <s.key',
    'cat e.pub | curve9767 encrypt --to link - --out new',
    'cat e.key | curve9767 decrypt --key /dev/fd/3 - --out new 3<&0',
    'cat data.sig | curve9767 verify --key s.pub - --signature /dev/stdin',
    'cat s.key >fifo & curve9767 sign --key fifo fifo --out new',
  ])('two inputs on one stream: `%s`', (script) => expectFailure(script, /are the same stream/));

  test.each([
    ['curve9767 encrypt --to e.pub - --out new <.', /it is a directory/],
    ['curve9767 encrypt --to e.pub - --out new 0>>hello', /cannot read standard input.*EBADF/],
  ])('`%s`', expectFailure);

  test.each([3, 4, 5, 6, 7, 8, 9, 99])('closed descriptor %i, which Node may reuse', (number) => {
    for (const operands of [`/dev/fd/${number} --out new`, `hello --out /dev/fd/${number}`])
      expectFailure(`curve9767 encrypt --to e.pub ${operands} ${number}<&-`, /which is closed/);
  });

  test('the path of a socket, and a datagram socket', async () => {
    await using server = createServer().listen(path('socket'));
    await once(server, 'listening');
    expectFailure('curve9767 encrypt --to e.pub socket --out new', /cannot read.*a socket/);
    expectFailure('curve9767 encrypt --to e.pub hello --out socket', /cannot write.*a socket/);
    const redirect =
      'socketpair(A, B, AF_UNIX, SOCK_DGRAM, 0); open(STDIN, "<&A"); open(STDOUT, ">&B")';
    for (const operands of ['- --out new', 'hello --out -']) {
      expectFailure(
        `perl -MSocket -e '${redirect}; exec @ARGV' curve9767 encrypt --to e.pub ${operands}`,
        /not of type SOCK_STREAM/,
      );
    }
  });
});

describe('a file that changes while it is read', async () => {
  const plaintext = Buffer.alloc(2 ** 24, 1);
  const ciphertext = await sealBytes(plaintext);
  const CHANGES = [
    ['was truncated', (path) => fs.truncateSync(path, 0)],
    ['was truncated', (path) => fs.truncateSync(path, 2 ** 23)],
    ['grew', (path) => fs.appendFileSync(path, 'more')],
    ['was modified', (path) => fs.writeFileSync(path, fs.readFileSync(path))],
  ];

  /** The command is blocked on its output pipe while `change` runs. */
  async function runWithChange(command, content, change) {
    const { start, path } = workspace({ ...SMALL_FILES, input: content });
    const child = start(`${command} input --out -`);
    const exit = waitForExit(child);
    child.stdout.on('readable', () => {});
    await vi.waitUntil(() => child.stdout.readableLength > 1000, TIMEOUT_MILLISECONDS);
    change(path('input'));
    return { stdout: await buffer(child.stdout), ...(await exit) };
  }

  test.each(CHANGES)('encrypt withholds the final record if it %s', async (message, change) => {
    const { status, stdout, stderr } = await runWithChange('encrypt --to e.pub', plaintext, change);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`"input" ${message}`)]);
    await expect(openSealed(stdout)).rejects.toMatchObject({ code: 'ERR_DECRYPTION_FAILED' });
  });

  test.each(CHANGES)('decrypt exits with status 2 if it %s', async (message, change) => {
    const { status, stderr } = await runWithChange('decrypt --key e.key', ciphertext, change);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`"input" ${message}`)]);
  });

  test.each([
    'sign --key s.key - --out new',
    'verify --key s.pub - --signature data.sig',
    'encrypt --to e.pub - --out new',
  ])('`%s` exits with status 2 and leaves no file', async (command) => {
    const { start, path, cwd } = workspace({ ...SMALL_FILES, input: '' });
    fs.truncateSync(path('input'), 2 ** 36);
    const before = fs.readdirSync(cwd);
    await using input = await fs.promises.open(path('input'));
    const exit = waitForExit(start(command, { stdio: [input.fd, 'pipe', 'pipe'] }));
    // The child shares this descriptor's offset.
    const hasStarted = () =>
      /^pos:\s+[1-9]/.test(fs.readFileSync(`/proc/self/fdinfo/${input.fd}`, 'utf8'));
    await vi.waitUntil(hasStarted, { timeout: TIMEOUT_MILLISECONDS, interval: 5 });
    fs.truncateSync(path('input'), 0);
    expect(await exit).toMatchObject({ status: 2, stderr: expect.stringMatching(/was truncated/) });
    expect(fs.readdirSync(cwd)).toEqual(before);
  });
});

describe('exits while the writer of its input pipe is still open', () => {
  const ciphertextPrefix = FILES['data.box'].subarray(0, 70_000);
  test.each([
    ['decrypt --key e.key INPUT --out new', 'this is not a sealed stream', 1],
    ['decrypt --key e.key INPUT --out /dev/full', ciphertextPrefix, 2],
  ])('`%s`', (command, content, expectedStatus) => {
    const { runShell } = workspace({ ...SMALL_FILES, content });
    for (const input of ['fifo', '- <fifo', '/dev/fd/3 3<fifo']) {
      const { status, stderr } = runShell(`rm -f fifo; mkfifo fifo; exec 9<>fifo
        cat content >&9 &
        timeout 20 curve9767 ${command.replace('INPUT', input)} 9>&-`);
      expect(status, `${input}: ${stderr}`).toBe(expectedStatus);
    }
  });
});
