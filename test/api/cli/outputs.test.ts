import { chmodSync, chownSync, lstatSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { workspace } from '../../support/cli.ts';
import { FILES, SMALL_FILES } from '../../support/cli-fixtures.ts';
import { describeWith } from '../../support/needs.ts';
import { debianProgram } from '../../support/tools.ts';

const DECRYPT = 'curve9767 decrypt --key e.key hello.box';
const ENCRYPT = 'curve9767 encrypt --to e.pub hello';
const isRoot = process.getuid() === 0;

test.each([
  '-',
  '/dev/stdout',
  '/dev/stdout --force',
  '/dev/stderr --force 2>&1 >/dev/null',
  '/dev/fd/3 --force 3>&1 >/dev/null',
  '/proc/self/fd/1 --force',
  '/proc/thread-self/fd/1',
  'link --force',
  'log --force',
])('--out %s appends to a redirected log', (output) => {
  const { expectSuccess, read, mode } = workspace(SMALL_FILES);
  expectSuccess(`ln -s /dev/stdout link; echo before >log
    { ${DECRYPT} --out ${output}; echo after; } >>log`);
  expect(read('log', 'utf8')).toBe('before\nhello\nafter\n');
  expect(mode('log')).toBe(output.startsWith('log') ? 0o600 : 0o644);
});

test('reads and writes non-blocking pipes', () => {
  const setNonBlocking = `perl -MFcntl -e 'fcntl($_, F_SETFL, O_NONBLOCK) for STDIN, STDOUT; exec @ARGV'`;
  for (const operands of ['- --out -', '/dev/fd/3 --out /dev/fd/4 3<&0 4>&1']) {
    workspace(FILES).expectSuccess(`{ sleep 0.5; cat data.box; } |
      ${setNonBlocking} curve9767 decrypt --key e.key ${operands} | { sleep 1; cmp - data; }`);
  }
});

test('writes to a FIFO without --force, and discards to /dev/null', () => {
  const script = `mkfifo fifo; cat fifo & ${DECRYPT} --out fifo; wait; ${ENCRYPT} --out - >/dev/null`;
  expect(workspace(SMALL_FILES).expectSuccess(script)).toBe('hello\n');
});

describe('rejects', () => {
  const { expectFailure, expectSuccess } = workspace(FILES);
  expectSuccess('mkfifo fifo');
  const closeReader = 'exec 8<>fifo 9>fifo 8<&-';
  test.each([
    [`${ENCRYPT} --out - >>hello`, /same file as the input "hello"/],
    [`${ENCRYPT} --out /dev/fd/3 3>>e.pub`, /same file as the input "e.pub"/],
    ['curve9767 encrypt --to e.pub - --out hello --force <hello', /same file as the input/],
    ['curve9767 encrypt --to e.pub fifo --out fifo 3<>fifo', /same file as the input/],
    [`${ENCRYPT} --out . --force`, /it is a directory/],
    [`${ENCRYPT} --out /dev/fd/3 --force 3<s.pub`, /cannot write.*EBADF/],
    [`${DECRYPT} --out - >/dev/full`, /cannot write standard output.*ENOSPC/],
    [`${closeReader}; ${DECRYPT} --out - >&9`, /cannot write standard output.*EPIPE/],
    [`${closeReader}; curve9767 public s.key >&9`, /cannot write standard output.*EPIPE/],
    ['ulimit -f 1000; curve9767 encrypt --to e.pub data --out hello --force', /"hello".*EFBIG/],
  ])('`%s`', expectFailure);
});

test.each([
  ['curve9767 header s.key --name k --secret >out', /k_seed/],
  ['curve9767 header s.key --name k --secret --out /dev/fd/3 3>out', /k_seed/],
  ['curve9767 keygen sign /dev/stdout --out pub >out', /^curve9767-schnorr-secret1-\w+\n$/],
])('`%s` sets mode 0600', (script, content) => {
  const { expectSuccess, mode, read } = workspace(SMALL_FILES);
  expectSuccess(script);
  expect([mode('out'), read('out', 'utf8')]).toEqual([0o600, expect.stringMatching(content)]);
});

describe('--force', () => {
  test.each([
    [`${ENCRYPT} --out old`, 0o666],
    ['curve9767 sign --key s.key hello --out link', 0o666],
    ['curve9767 keygen sign new --out old', 0o666],
    [`${DECRYPT} --out old`, 0o600],
    ['curve9767 header s.key --name k --secret --out old', 0o600],
    ['curve9767 keygen sign old', 0o600],
  ])('`%s` keeps the owner and group, and the mode unless secret', (script, expectedMode) => {
    const { expectSuccess, path, mode, read } = workspace({ ...SMALL_FILES, old: 'old' });
    if (isRoot) chownSync(path('old'), 1234, 5678);
    chmodSync(path('old'), 0o666);
    const { uid, gid } = statSync(path('old'));
    expectSuccess(`ln -s old link; ${script} --force`);
    expect(statSync(path('old'))).toMatchObject({ uid, gid });
    expect(mode('old')).toBe(expectedMode);
    expect(read('old', 'utf8')).not.toBe('old');
    expect(lstatSync(path('link')).isSymbolicLink()).toBe(true);
  });

  test.runIf(isRoot)('fails if it cannot keep the owner (needs root)', () => {
    const { expectFailure, path } = workspace({ ...SMALL_FILES, old: 'old' });
    chownSync(path('old'), 1234, 5678);
    expectFailure(
      `setpriv --bounding-set -chown --inh-caps -chown ${ENCRYPT} --out old --force`,
      /cannot keep owner 1234 and group 5678 of "old"/,
    );
  });

  test('resolves `..` after a symbolic link as the kernel does', () => {
    const { expectSuccess, read } = workspace({ ...SMALL_FILES, out: 'unrelated' });
    expectSuccess(
      `mkdir -p a/b; ln -s a/b link; touch a/out; ${DECRYPT} --out link/../out --force`,
    );
    expect([read('a/out', 'utf8'), read('out', 'utf8')]).toEqual(['hello\n', 'unrelated']);
  });
});

describeWith(debianProgram('strace'), 'the order of system calls', () => {
  /** Returns the calls on files of the workspace, each as its name and last path component. */
  function traceCalls(script) {
    const { expectSuccess, read } = workspace({ ...SMALL_FILES, old: 'old' });
    const calls = '/^(fsync|fchmod|writev?|link(at)?|rename(at2?)?)$';
    expectSuccess(`mkdir out; mv old out; strace -fy -s 0 -o trace -e 'trace=${calls}' ${script}`);
    return read('trace', 'utf8')
      .matchAll(/^\d+ +(fsync|fchmod|write|link|rename).*\b(out(?:\/[\w.-]+)?)[>"]/gm)
      .map(([, call, path]) => `${call} ${path.replace(/\.curve9767-.*/, 'part')}`)
      .toArray()
      .join(', ');
  }

  test.each([
    [`${ENCRYPT} --out out/new`, /write out\/part, fsync out\/part, link out\/new, fsync out$/],
    [`${DECRYPT} --out out/old --force`, /fsync out\/part, rename out\/old, fsync out$/],
    [
      'curve9767 header s.key --name k --secret >out/new',
      /^fchmod out\/new, write out\/new, fsync out\/new, fsync out$/,
    ],
    [
      'curve9767 keygen sign out/key --out out/pub',
      /^(write out\/part, fsync out\/part, ){2}link out\/pub, link out\/key, fsync out/,
    ],
  ])('`%s`', (script, expectedCalls) => expect(traceCalls(script)).toMatch(expectedCalls));
});
