import { spawnSync } from 'node:child_process';
import { test as baseTest, expect } from 'vitest';
import { workspace } from '../../support/cli.ts';
import { DATA, openSealed, SMALL_FILES, sealBytes } from '../../support/cli-fixtures.ts';

const IMAGE = DATA.subarray(0, 2 ** 21);
const BOX = await sealBytes(IMAGE);

/**
 * Attaches a loop device to a copy of IMAGE. Without root or the loop driver the test is skipped,
 * in CI too, since no package can provide them.
 */
const test = baseTest.extend({
  async disk({ skip }, use) {
    const directory = workspace({ ...SMALL_FILES, image: IMAGE, copy: IMAGE, box: BOX });
    const { status, stdout, stderr } = directory.runShell('losetup --find --show image');
    if (status !== 0) {
      process.stderr.write(`Skipped: cannot attach a loop device: ${stderr}`);
      skip('needs root and a loop device');
    }
    const device = stdout.trim();
    await use({ ...directory, device });
    expect(spawnSync('losetup', ['--detach', device]).status).toBe(0);
  },
});

test.for(['- <DEVICE', 'DEVICE', '/dev/stdin <DEVICE'])('reads `%s`', async (operand, { disk }) => {
  const input = operand.replace('DEVICE', disk.device);
  disk.expectSuccess(`curve9767 encrypt --to e.pub --out backup ${input}
    curve9767 sign --key s.key --out copy.sig ${input}
    curve9767 verify --key s.pub copy
    curve9767 verify --key s.pub --signature copy.sig ${input}
    curve9767 sign --key s.key /dev/null --out empty.sig`);
  expect((await openSealed(disk.read('backup'))).equals(IMAGE)).toBe(true);
  expect(disk.runShell(`curve9767 verify --key s.pub --signature empty.sig ${input}`).status).toBe(
    1,
  );
});

test.for(['- >DEVICE', 'DEVICE --force'])('writes and syncs `--out %s`', (operand, { disk }) => {
  // Descriptor 9 keeps the device open, as its last close would also flush it.
  disk.expectSuccess(`exec 9<${disk.device}
    dd if=/dev/zero of=${disk.device} bs=1M count=2 conv=fsync
    curve9767 decrypt --key e.key box --out ${operand.replace('DEVICE', disk.device)}
    cmp image copy`);
});

test('rejects overwriting without --force, and the input under another node', ({ disk }) => {
  const { device, expectFailure, expectSuccess } = disk;
  expectSuccess(`cp -a ${device} node`);
  expectFailure(`curve9767 decrypt --key e.key box --out ${device}`, /give --force/);
  expectFailure(`curve9767 encrypt --to e.pub ${device} --out node --force`, /the same file/);
  expectFailure(`curve9767 encrypt --to e.pub - --out - <${device} >${device}`, /the same file/);
});

test('reports an output that exceeds the device', ({ disk }) => {
  const result = disk.runShell(`curve9767 encrypt --to e.pub copy --out - >${disk.device}`);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('ENOSPC') });
});

test('rejects a device that shrinks while it is read', ({ disk }) => {
  const resizeDevice = (size) => `truncate -s ${size} image; losetup --set-capacity ${disk.device}`;
  const result = disk.runShell(`set -o pipefail; ${resizeDevice('32M')}
    curve9767 encrypt --to e.pub ${disk.device} --out - |
      { head -c 1M; ${resizeDevice('8M')}; cat; } >/dev/null`);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('was truncated') });
});
