/** What only the compact build has. The other files here run their suites on it too. */
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { measureApplication, measureBootloader } from '../../bench/m0/programs.ts';
import { compiler } from '../../native/firmware/toolchain.ts';
import { toInteger } from '../support/model.ts';
import { compilers } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';
import { output, ROOT } from '../support/project.ts';
import { shake } from './support/c-api.ts';

const DIRECTORY = '.cache/m0/compact';
const ORDER = 0x0e204b002e7bdf539f8b2e0ed634742d33527e75417be49bfb31f1a665275e71n;
const DIGIT_COUNT = 256;

describeWith({ 'gcc-arm-none-eabi': compiler }, 'npm run build:m0 -- --compact', () => {
  test('gives a bootloader and an application within their flash and cycle budgets', async () => {
    await output(ROOT, ['npm', 'run', 'build:m0', '--', '--compact', '--out', DIRECTORY]);
    const library = `${DIRECTORY}/libcurve9767.a`;
    const bootloader = measureBootloader(DIRECTORY, library, 2);
    expect(bootloader.flash).toBeLessThanOrEqual(6000);
    expect(bootloader.cycles).toBeLessThanOrEqual(8_000_000);
    expect(measureApplication(DIRECTORY, library).flash).toBeLessThanOrEqual(13_000);
  });
});

describeWith(compilers.gcc.needs, "the compact build's scalars", () => {
  test('are reduced exactly, and recoded into odd digits that add up to them', () => {
    const program = `${DIRECTORY}/scalars`;
    mkdirSync(DIRECTORY, { recursive: true });
    execFileSync(compilers.gcc.command, ['-O1', 'test/c-api/compact_scalars.c', '-o', program]);
    const inputs = [
      ...Array.from({ length: 256 }, (_, i) => BigInt(i)).flatMap((i) => [
        i,
        i << 244n,
        ORDER - 1n - i,
        2n ** 512n - 1n - i,
        (ORDER << i) - 1n,
        ORDER << i,
      ]),
      ...Array.from({ length: 1000 }, (_, index) => toInteger(shake(`scalar ${index}`, 64))),
    ];
    const input = Buffer.concat(
      inputs.map((x) => Buffer.from(x.toString(16).padStart(128, '0'), 'hex').reverse()),
    );
    const results = execFileSync(program, { input });
    for (const [index, x] of inputs.entries()) {
      const result = results.subarray(index * (32 + DIGIT_COUNT));
      const digits = Int8Array.from(result.subarray(32, 32 + DIGIT_COUNT));
      expect(toInteger(result.subarray(0, 32))).toBe(x % ORDER);
      expect(digits.reduce((sum, digit) => 2n * sum + BigInt(digit), 0n)).toBe(x % ORDER);
      expect(digits.every((digit) => !digit || (digit % 2 && Math.abs(digit) <= 7))).toBe(true);
    }
  });
});
