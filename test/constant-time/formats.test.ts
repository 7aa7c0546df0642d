/** V8 counts each block of JavaScript that runs, and no count may depend on a secret. */
import { Session } from 'node:inspector/promises';
import { setFlagsFromString } from 'node:v8';
import { afterAll, expect, test } from 'vitest';
import { loadEntry } from '../../scripts/load-api.ts';
import { seeded } from '../support/apis.ts';

// Optimised code does not count all its calls.
setFlagsFromString('--no-maglev');
setFlagsFromString('--no-turbofan');

const session = new Session();
session.connect();
afterAll(() => session.disconnect());
await session.post('Profiler.enable');
await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });

/** Their branches depend on earlier allocations. The tests destroy each key, so no slab is added. */
const ALLOCATOR_FUNCTIONS = ['allocateSecret', 'freeSecret'];

async function getBlockCounts(run) {
  await session.post('Profiler.takePreciseCoverage');
  run();
  const { result } = await session.post('Profiler.takePreciseCoverage');
  return JSON.stringify(
    result
      .filter(({ url }) => /dist.*cjs$/.test(url))
      .map(({ functions }) =>
        functions.filter(({ functionName }) => !ALLOCATOR_FUNCTIONS.includes(functionName)),
      ),
  );
}

/** These spell each kind of digit, in hex and in both alphabets of base64. */
const SECRETS = [
  ...[1, 0x69, 0xd3, 0xfb, 0xfe].map((byte) => new Uint8Array(32).fill(byte)),
  ...[1, 2, 3].map((label) => seeded(label)),
];

const curves = [
  ['ed25519', 'ed25519'],
  ['montgomery', 'x25519'],
  ['nist', 'p256'],
].map(([entry, name]) => [name, loadEntry(entry, '', (api) => api[name].backend())[name]]);

test.each(curves)(
  'no secret of %s decides a branch in its import or export',
  async (name, curve) => {
    for (const format of [
      'text',
      'pkcs8',
      'pem',
      'jwk',
      'json',
      ...(name === 'x25519' ? ['age'] : []),
    ]) {
      const seen = [];
      for (const secret of [SECRETS[0], ...SECRETS]) {
        using secretKey = curve.keygen(secret).secretKey;
        const blocks = await getBlockCounts(() => {
          const form = secretKey.export({ format: format === 'json' ? 'jwk' : format });
          const value = format === 'json' ? Buffer.from(JSON.stringify(form)) : form;
          curve.importKey(value).secretKey.destroy();
        });
        expect(blocks).toContain('createKeyPair');
        seen.push(blocks);
      }
      // The first call also lays its operations out.
      expect(new Set(seen.slice(1)).size, format).toBe(1);
    }
  },
);

test('no secret decides a branch in the import of an age identity file', async () => {
  const [, [, x25519]] = curves;
  const coverages = [];
  for (const secret of [SECRETS[0], ...SECRETS]) {
    const { secretKey } = x25519.keygen(secret);
    const file = Buffer.from(`# a comment\r\n${secretKey.export({ format: 'age' })}\r\n`);
    secretKey.destroy();
    coverages.push(await getBlockCounts(() => x25519.importKey(file).secretKey.destroy()));
  }
  expect(coverages[1]).toContain('decodeBech32');
  expect(new Set(coverages.slice(1)).size).toBe(1);
});

test('no secret decides a branch in the import of key text as bytes or of a NaCl key', async () => {
  const [[, ed25519]] = curves;
  const coverages = [];
  for (const seed of [SECRETS[0], ...SECRETS, seeded('DER').with(0, 0x30)]) {
    const { secretKey, publicKey } = ed25519.keygen(seed);
    const naclKey = Buffer.concat([seed, publicKey]);
    const files = [
      naclKey,
      ...[secretKey.export(), naclKey.toBase64()].map((text) => Buffer.from(text)),
    ];
    secretKey.destroy();
    const importFile = (file) => ed25519.importKey(file).secretKey.destroy();
    coverages.push(await getBlockCounts(() => files.forEach(importFile)));
  }
  expect(coverages[1]).toContain('importNaclKey');
  expect(new Set(coverages.slice(1)).size).toBe(1);
});

test('no seed decides a branch in the checks for blank memory and exported keys', async () => {
  const { ecdh } = loadEntry('index', '', (api) => api.ecdh.keygen(seeded('warm-up', 64)));
  const coverages = [];
  for (const start of [
    '',
    '',
    '\0\0',
    '\xff\xff',
    '0>\x02\x01\x00\x31',
    'curve9767-',
    ' --begin',
    '"kty":',
  ]) {
    const seed = Buffer.concat([Buffer.from(start, 'latin1'), seeded(start, 64)], 64);
    coverages.push(await getBlockCounts(() => ecdh.keygen(seed)));
  }
  expect(coverages[1]).toContain('containsKeyText');
  expect(new Set(coverages.slice(1)).size).toBe(1);
});

test('the counts show a branch on a secret', async () => {
  const { hexToBytes } = loadEntry('index', '', () => {});
  const attempt = (text) => () =>
    expect(() => hexToBytes(text)).toThrow(
      expect.objectContaining({ code: 'ERR_INVALID_ARGUMENT' }),
    );
  expect(await getBlockCounts(attempt('0x00'))).not.toBe(await getBlockCounts(attempt('00x0')));
});
