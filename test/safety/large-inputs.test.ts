/** Inputs of 1 GiB and more, which take too much time or memory for the quick suite. */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectCode, hex, seeded } from '../support/apis.ts';
import { CLI, workspace } from '../support/cli.ts';
import { SMALL_FILES } from '../support/cli-fixtures.ts';
import { copies, suites } from '../support/protocols.ts';

test('the command processes 1 GiB in constant memory', () => {
  const { cwd, path } = workspace({ ...SMALL_FILES, large: '' });
  truncateSync(path('large'), 2 ** 30);
  const report =
    'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const line = `c() { "$0" --import '${report}' "${CLI}" "$@"; }
    c encrypt --to e.pub large --out - | c decrypt --key e.key - --out - | c sign --key s.key - > large.sig && c verify --key s.pub large`;
  const { status, stderr } = spawnSync('sh', ['-c', line, process.execPath], {
    cwd,
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  const kibibytes = stderr.match(/^\d+$/gm).map(Number);
  expect(kibibytes).toHaveLength(4);
  expect(Math.max(...kibibytes)).toBeLessThan(256 * 1024);
});

test('sha256 counts past 2^32 bits, in one call of over 1 GiB', () => {
  const data = new Uint8Array(2 ** 30 + 3);
  expect(hex(copies[0][1].sha256(data))).toBe(createHash('sha256').update(data).digest('hex'));
});

test.each(suites)('HPKE rejects more than 1 GiB in one call: %s', (_, api, curve) => {
  const box = api.hpke(curve);
  const { secretKey, publicKey } = box.deriveKeyPair(seeded('recipient'));
  const sender = box.createSender(publicKey);
  const oversized = new Uint8Array(2 ** 30 + 49);
  for (const call of [
    () => box.seal(oversized, publicKey),
    () => box.open(oversized, secretKey),
    () => sender.seal(oversized),
  ]) {
    expectCode(call, 'ERR_INVALID_ARGUMENT', 'use a stream');
  }
  const halves = Array(2).fill(oversized.subarray(2 ** 29));
  expectCode(() => box.sealMany(halves, publicKey), 'ERR_INVALID_ARGUMENT', 'several calls');
});
