/** Every layout of every prime field, with its bounds asserted, against BigInt. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MOST_SCALINGS, MOST_WEIGHT, mostFactor } from '../../native/gen/prime/limbs.ts';
import { divide, fromDigits, mod } from '../../native/gen/prime/numbers.ts';
import { primes } from '../../native/gen/prime/primes.ts';
import { build, compilers, run } from '../support/native/build.ts';
import { curves } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';

const cpu = compilers.gcc.needs['x86-64 Linux'] ? readFileSync('/proc/cpuinfo', 'utf8') : '';
const layout = (ways, multiplier) => [`-DFP_WAYS=${ways}`, `-DFP_MULTIPLIER=${multiplier}`];
const LAYOUTS = {
  '64-bit': { flags: layout(1, 64) },
  '32-bit': { flags: layout(1, 32) },
  ADX: { flags: [...layout(1, 64), '-DFP_SATURATED'], feature: 'adx' },
  'plain saturated': { flags: [...layout(1, 64), '-DFP_SATURATED', '-DFP_PLAIN_C'] },
  AVX2: { flags: [...layout(4, 32), '-mavx2'], feature: 'avx2' },
  IFMA: { flags: [...layout(4, 52), '-mavx512ifma', '-mavx512vl'], feature: 'avx512ifma' },
};

const { assembly } = curves;
const inAssembly = readFileSync(assembly[0], 'utf8');
const hasAdxKernel = (field) =>
  ['p252', 'p256'].includes(field) || inAssembly.includes(`_${field}_mul`);
const cases = Object.keys(primes).flatMap((field) =>
  Object.keys(LAYOUTS)
    .filter((name) => name !== 'ADX' || hasAdxKernel(field))
    .filter((name) => name !== 'plain saturated' || field === 'p252')
    .map((name) => [field, name]),
);

describeWith(compilers.gcc.needs, 'the prime fields', () => {
  test.for(cases)('%s in %s limbs', async ([field, name], { skip }) => {
    const { flags, feature = '' } = LAYOUTS[name];
    if (!cpu.includes(feature)) skip(`this CPU lacks ${feature}`);
    const { p } = primes[field];
    const program = await build('test/kernels/prime_field.c', {
      compiler: 'gcc',
      sources: assembly,
      mainFlags: [...flags, '-O1', '-DC9767_CHECKED', `-DFIELD_HEADER="generated/${field}.h"`],
    });
    const lines = (await run(program)).trim().split('\n');
    expect(lines).toHaveLength(200);
    const overOne = divide(1n, BigInt(lines[0].split(' ')[3]), p);
    for (const line of lines) {
      const [radix, ...columns] = line.split(' ');
      const [a, b, one, product, square, difference, scaled, inverse] = columns.map((limbs) =>
        fromDigits(limbs.split(',').map(BigInt), Number(radix)),
      );
      const sum = difference + BigInt(MOST_WEIGHT - 3) * product;
      expect([product, square, difference, scaled, (inverse * a) % p], line).toEqual(
        [
          a * b * overOne,
          a * a * overOne,
          product - square,
          sum + BigInt(MOST_SCALINGS) * mostFactor(primes[field]) * b,
          a % p && one * one,
        ].map((x) => mod(x, p)),
      );
    }
  });
});
