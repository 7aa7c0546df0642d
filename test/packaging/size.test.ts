import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { bundleSize, IMPORTS } from '../../scripts/bundle-sizes.ts';

test.each([
  ['everything', 58_000],
  ['simdOnly', 45_500],
  ['bytesToHex', 2_000],
  ['x25519', 32_768],
  ['ageX25519', 60_000],
  ['ed25519', 42_000],
])('%s is at most %i bytes, minified and gzipped', async (row, limit) => {
  const { total, javaScript } = await bundleSize(IMPORTS[row]);
  expect(total, `of which ${javaScript} are JavaScript`).toBeLessThanOrEqual(limit);
});

test.each([
  ['hybridSealing', 'sealing'],
  ['hybridSealingX25519', 'sealingX25519'],
])('%s is at most 22,000 bytes more than %s', async (hybridRow, classicalRow) => {
  const [hybrid, classical] = await Promise.all(
    [hybridRow, classicalRow].map((row) => bundleSize(IMPORTS[row])),
  );
  expect(hybrid.total - classical.total).toBeLessThanOrEqual(22_000);
});

test('a bundle holds only the curve that it uses', async () => {
  const matching = async ({ source }, pattern = /curve9767|wasm-(simd|scalar)\.js/) => {
    const stdin = { contents: source, resolveDir: '.' };
    const { metafile } = await build({
      stdin,
      bundle: true,
      format: 'esm',
      write: false,
      metafile: true,
    });
    const files = Object.keys(Object.values(metafile.outputs)[0].inputs);
    return files.filter((file) => pattern.test(file));
  };
  expect(await matching(IMPORTS.everything)).not.toEqual([]);
  expect(await matching(IMPORTS.x25519)).toEqual([]);
  expect(await matching(IMPORTS.sealingX25519)).toEqual([]);
  expect(await matching(IMPORTS.ageX25519)).toEqual([]);
  expect(await matching(IMPORTS.sealing, /25519|noise/)).toEqual([]);
  expect(await matching(IMPORTS.hybridSealingX25519)).toEqual([]);
  expect(await matching(IMPORTS.hybridSealing, /25519/)).toEqual([]);
  expect(await matching(IMPORTS.hybridSealing, /mlkem/)).not.toEqual([]);
  for (const row of [IMPORTS.everything, IMPORTS.sealing, IMPORTS.ageX25519]) {
    expect(await matching(row, /mlkem|hybrid/)).toEqual([]);
  }
  expect(await matching(IMPORTS.session, /25519|hpke/)).toEqual([]);
});
