import { readFileSync, truncateSync } from 'node:fs';
import { schnorr } from 'curve9767';
import { expect, test } from 'vitest';
import { workspace } from '../../support/cli.ts';
import { SMALL_FILES } from '../../support/cli-fixtures.ts';
import { flipped } from '../../support/protocols.ts';

const STORED = JSON.parse(readFileSync('test/vectors/image.json', 'utf8'));
const signer = schnorr.keygen(Buffer.from(STORED.seed, 'hex'));
const image = Buffer.from(STORED.image, 'hex');
const FILES = {
  ...SMALL_FILES,
  'release.key': signer.secretKey.export(),
  'release.pub': schnorr.exportPublicKey(signer.publicKey),
  'app.bin': STORED.payload,
  'good.img': image,
  'changed.img': flipped(image, 20),
  'truncated.img': image.subarray(0, -1),
  'padded.img': Buffer.concat([image, Buffer.of(0xff)]),
};
const FIELDS = `product: thermometer\nversion: ${STORED.version}\n`;
const SIGN = 'image --key release.key --product thermometer';

test('image writes the stored image, and verify prints its fields and its key', () => {
  const { ok, attempt, read } = workspace(FILES);
  ok(`${SIGN} --image-version ${STORED.version} app.bin --out new.img`);
  expect(read('new.img')).toEqual(image);
  const { status, stdout, stderr } = attempt('verify --key s.pub --key release.pub new.img');
  expect([status, String(stdout)]).toEqual([0, FIELDS]);
  expect(stderr).toBe(`Good signature of "new.img", by ${FILES['release.pub']}\n`);
});

test('image rejects an empty payload, as a failed build step leaves it', () => {
  const { expectRejection } = workspace({ ...FILES, 'empty.bin': '' });
  expectRejection(`${SIGN} --image-version 1 empty.bin --out new.img`, /at least 1 byte/);
});

test('sign rejects a file whose signature would complete an image', () => {
  const unsigned = Buffer.concat([image.subarray(0, 64), image.subarray(128)]);
  const { expectRejection } = workspace({ ...FILES, 'notes.dat': unsigned });
  expectRejection('sign --key release.key notes.dat', /update image without its signature/);
});

test('both commands take pipes, and a header may have another length', () => {
  const { ok } = workspace(FILES);
  const signed = ok(`${SIGN} --image-version 0x01020304 --header-length 512 - --out -`, 'payload');
  expect(String(signed.subarray(512))).toBe('payload');
  expect(String(ok('verify --key release.pub -', signed))).toBe(FIELDS);
});

test('a detached signature takes precedence unless an option requires an image', () => {
  const { ok, expectRejection } = workspace(FILES);
  ok('sign --key s.key good.img');
  expect(ok('verify --key release.pub --key s.pub good.img')).toHaveLength(0);
  expectRejection('verify --key release.pub --key release.pub good.img', /any of these keys/, 1);
  const required = `--product thermometer --min-version ${STORED.version}`;
  expect(String(ok(`verify --key release.pub ${required} good.img`))).toBe(FIELDS);
});

test.each([
  ['verify --key release.pub changed.img', /signature does not match/, 1],
  ['verify --key release.pub truncated.img', /is truncated/, 1],
  ['verify --key release.pub padded.img', /trailing bytes/, 1],
  ['verify --key s.pub good.img', /matches none of the public keys/, 1],
  ['verify --key release.pub --product lamp good.img', /another product, "thermometer"/, 1],
  ['verify --key release.pub --min-version 4294967295 good.img', /the minimum is/, 1],
  ['verify --key release.pub --product lamp app.bin', /does not start with/, 1],
  ['verify --key release.pub app.bin', /app\.bin\.sig.*no such file/, 2],
  ['verify --key release.pub --product lamp --signature data.sig good.img', /for an image/, 2],
  [`${SIGN} --image-version 1.2.3 app.bin --out new.img`, /--image-version must be an integer/, 2],
  [`${SIGN} --image-version 4294967296 app.bin --out new.img`, /to 4294967295/, 2],
  [`${SIGN}é --image-version 1 app.bin --out new.img`, /--product must be .*ASCII/, 2],
  [`${SIGN} --image-version 1 --header-length 64 app.bin --out new.img`, /from 128/, 2],
  [`${SIGN} --image-version 1 app.bin --out good.img`, /exists/, 2],
  ['header s.pub release.pub --name keys --secret', /a single key/, 2],
])('%s fails', (command, message, status) => {
  workspace(FILES).expectRejection(command, message, status);
});

test('header writes several keys as the array of a policy', () => {
  const text = String(workspace(FILES).ok('header release.pub s.pub --name keys'));
  const rows = Array.from(text.matchAll(/\{([^{}]*)\}/g), ([, row]) =>
    row.match(/0x\w\w/g).map(Number),
  );
  expect(text).toContain('static const uint8_t keys[2][32] = {');
  expect(rows).toEqual([[...signer.publicKey], [...schnorr.importPublicKey(FILES['s.pub'])]]);
});

test('a payload over the limit is rejected before it is read', () => {
  const { attempt, path } = workspace(FILES);
  truncateSync(path('app.bin'), 2 ** 40);
  expect(attempt(`${SIGN} --image-version 1 app.bin --out new.img`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('exceeds the 1 GiB'),
  });
});
