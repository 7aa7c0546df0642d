import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { waitForExit, workspace } from '../../support/cli.ts';

test('--out writes the public key, and --force replaces both files', () => {
  const { expectSuccess, read, mode, cwd } = workspace();
  const publicKeys = ['', '--force'].map((option) => {
    expect(expectSuccess(`curve9767 keygen sign key --out pub ${option}`)).toBe('');
    expect(read('pub', 'utf8')).toBe(expectSuccess('curve9767 public key'));
    expect([mode('key'), mode('pub')]).toEqual([0o600, 0o644]);
    expect(readdirSync(cwd)).toEqual(['key', 'pub']);
    return read('pub', 'utf8');
  });
  expect(publicKeys[0]).not.toBe(publicKeys[1]);
});

describe('a failure changes neither file', () => {
  const { expectFailure, expectSuccess } = workspace({ key: 'old key', pub: 'old public key' });
  expectSuccess('ln key hard; ln -s key soft');
  test.each([
    ['key --out pub', /"key" exists/],
    ['key --out new', /"key" exists/],
    ['new --out pub', /"pub" exists/],
    ['key --out missing/pub --force', /cannot write "missing\/pub"/],
    ['missing/key --out pub --force', /cannot write "missing\/key"/],
    ['key --out /dev/full --force', /ENOSPC/],
    ['key --force >/dev/full', /ENOSPC/],
    ['new >/dev/full', /ENOSPC/],
    ['new --out ./new --force', /are the same file/],
    ['key --out hard --force', /are the same file/],
    ['key --out soft --force', /are the same file/],
    ['/dev/stdout --out new', /not a regular file/],
    ['/dev/fd/3 --force 3>>key', /not empty/],
    // The commit of the secret key fails, after that of the public key.
    ['new/ --out other', /cannot write "new\/"/],
    ['new/ --out pub --force', /cannot write "new\/"/],
  ])('keygen sign %s', (operands, message) =>
    expectFailure(`curve9767 keygen sign ${operands}`, message),
  );
});

test('the secret key and the printed public key cannot share a file', () => {
  const { expectFailure } = workspace({ key: '' });
  expectFailure('curve9767 keygen sign key --force >key', /are the same file/);
});

test('of two concurrent runs, one succeeds and its pair matches', async () => {
  const { start, read, ok, cwd } = workspace();
  const exits = await Promise.all(
    [0, 1].map(() => waitForExit(start('keygen sign key --out pub'))),
  );
  expect(exits.map(({ status }) => status).sort()).toEqual([0, 2]);
  expect(read('pub')).toEqual(ok('public key'));
  expect(readdirSync(cwd)).toEqual(['key', 'pub']);
});
