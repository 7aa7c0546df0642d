import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Aligned } from '../../native/firmware/emulated/arguments.ts';
import { Caller } from '../../native/firmware/emulated/caller.ts';
import { boardFor, qemu, qemuArguments } from '../../native/firmware/emulated/qemu.ts';
import { compiler, linkImage } from '../../native/firmware/toolchain.ts';
import { build, compile, compilers, run } from '../support/native/build.ts';
import { curve9767 } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';
import { driverFolder, startDriver } from './support/driver.ts';

const [P, R, R_INVERSE, REDUCED] = [9767, 2585, 1500, 4884];
const residue = (x) => ((x % P) + P) % P;
const terms = (a, b) =>
  a.map((_, k) => a.reduce((sum, x, i) => sum + x * (i > k ? 2 * b[k + 19 - i] : b[k - i]), 0));
const product = (a, b, c = []) => terms(a, b).map((x, k) => (x - R * (c[k] ?? 0)) * R_INVERSE);

/** Often every coefficient is at one edge, which gives the largest sums. */
const element = (bound) => {
  const edge = fc.constantFrom(bound, -bound);
  const of = (coefficient) => fc.array(coefficient, { minLength: 19, maxLength: 19 });
  const level = edge.map((x) => Array(19).fill(x));
  return fc.oneof(level, of(edge), of(fc.integer({ min: -bound, max: bound })));
};

/** Each routine, its operands' largest bounds in field.h, and its result. */
const REDUCING = [
  ['mul', [10112, REDUCED], product],
  ['mul', [7027, 7027], product],
  ['mul_sub', [9768, REDUCED, 24000], product],
  ['sqr', [7027], (a) => product(a, a)],
  ['by_subfield', [REDUCED, 10112], (k, a) => a.map((x) => x * k[0] * R_INVERSE)],
  ['frobenius', [32767], (a) => a.map((x, i) => x * Number(2n ** BigInt(514 * i) % BigInt(P)))],
  ['times_27', [32767], (a) => a.map((x) => 27 * x)],
];
const EXACT = [
  ['add', [16383, 16384], (a, b) => a.map((x, i) => x + b[i])],
  ['sub', [16383, 16384], (a, b) => a.map((x, i) => x - b[i])],
  ['negate', [32767], (a) => a.map((x) => 0 - x)],
];

const NAMES = [...REDUCING, ...EXACT].map(([name]) => name);
const needs = { 'gcc-arm-none-eabi': compiler };

for (const [title, ...kernelInputs] of [
  ['Thumb', 'native/asm/armv6m/field.S'],
  ['compact', 'native/asm/armv6m/compact.S', '-DCURVE9767_COMPACT'],
]) {
  describeWith(needs, `the ${title} kernels`, () => {
    let caller: Caller;
    beforeAll(() => {
      const inputs = ['test/c-api/kernel.c', ...kernelInputs];
      caller = new Caller(linkImage(`.cache/m0/kernel-${title}.elf`, { inputs, keep: NAMES }));
    });
    kernelSuite((...args) => caller.call(...args));
  });
}

for (const [title, ...flags] of [['DSP'], ['DSP without r9', '-DCURVE9767_KEEP_R9']]) {
  describeWith({ ...needs, 'qemu-system-arm': qemu }, `the kernels for ${title}`, () => {
    let driver: ReturnType<typeof startDriver>;
    beforeAll(() => {
      const [cpu, folder] = ['cortex-m4', driverFolder(`kernel${flags}`, NAMES)];
      const inputs = [
        ...['test/c-api/consumer/driver.c', '-DUNDER_TEST="../kernel.c"', `-I${folder}`, ...flags],
        ...['native/asm/armv6m/field.S', 'native/asm/armv7em/field_dsp.S'],
      ];
      const { elf } = linkImage(`${folder}/kernel.elf`, { inputs, cpu, board: boardFor(cpu) });
      driver = startDriver(qemu, qemuArguments(cpu, elf), 'ignore', NAMES);
    });
    afterAll(() => driver?.stop());
    kernelSuite((...args) => driver.call(...args));
  });
}

function kernelSuite(call) {
  /** The result replaces the first operand. */
  function holds(name, bounds, check) {
    const property = fc.asyncProperty(fc.tuple(...bounds.map(element)), async (operands) => {
      const stored = operands.map((a) => new Aligned(Int16Array.of(...a, 0).buffer));
      await call(name, stored[0], ...stored);
      const result = [...new Int16Array(stored[0].buffer)];
      expect(result.pop()).toBe(0);
      check(result, operands);
    });
    return fc.assert(property, { seed: 9767, numRuns: 400 });
  }

  test.each(REDUCING)('%s is right and reduced, for bounds %j', (name, bounds, model) =>
    holds(name, bounds, (result, operands) => {
      expect(result.map(residue)).toEqual(model(...operands).map(residue));
      expect(Math.max(...result.map(Math.abs))).toBeLessThanOrEqual(REDUCED);
    }),
  );

  test.each(EXACT)('%s is exact, for bounds %j', (name, bounds, model) =>
    holds(name, bounds, (result, operands) => expect(result).toEqual(model(...operands))),
  );
}

describeWith(compilers.gcc.needs, "a small core's formulas, on this machine's kernels", () => {
  test('keep their bounds, and give the same results', async () => {
    const walk = async (options) =>
      run(
        await build('test/support/native/walk.c', { core: curve9767, compiler: 'gcc', ...options }),
      );
    const flags = ['-O1', '-DC9767_CHECKED'];
    const { true: curve, false: rest } = Object.groupBy(curve9767.sources, (path) =>
      path.includes('/curve9767/'),
    );
    const objects = [
      ...(await compile(curve, { compiler: 'gcc', flags: [...flags, '-DSMALL_CORE=1'] })),
      ...(await compile(rest, { compiler: 'gcc', flags })),
    ];
    expect(await walk({ flags, objects })).toBe(await walk());
  });
});
