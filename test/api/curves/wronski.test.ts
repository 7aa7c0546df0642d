import { expect, test } from 'vitest';
import { run } from '../../support/native/build.ts';

test("the counted operations reproduce the cycles of Wronski's Tables 4 to 7", async () => {
  const report = await run([process.execPath, 'bench/curves/wronski.ts']);
  expect(report).toContain('36 of 36 cycle counts match');
  expect(report).toMatch(/Weierstrass addition +\| +14 \| +7 /);
});
