import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkLinkage } from '../../../native/firmware/toolchain.ts';
import { KEY } from './c-api.ts';
import { expectDriverLeavesNothing } from './secret-calls.ts';

const DIVIDING = /\t([us]div|divu?\b|remu?\b).*/g;
const LONG = /\t([us]mull|[us]mlal|umaal|mulh).*/g;

const tool = (prefix, program, ...args) =>
  execFileSync(`${prefix}-${program}`, args, { encoding: 'utf8', maxBuffer: 2 ** 26 });

export function linkageSuite(driver, library, toolPrefix, kernels) {
  test(`has the ${kernels} kernels, and passes the link check`, async () => {
    expect(await driver().backend()).toBe(kernels);
    expect(() => checkLinkage(library, toolPrefix)).not.toThrow();
  });

  test('has no division, and no long multiplication unless that takes a fixed time', () => {
    const code = tool(toolPrefix, 'objdump', '-d', library);
    expect(code).toMatch(/\tmul/);
    expect(code.match(DIVIDING)).toBeNull();
    if (kernels !== 'armv7em') expect(code.match(LONG)).toBeNull();
  });
}

/** As docs/embedded.md has them. Sealing, opening and sessions take 700 more. */
const STACKS = { 'for size': 2800, portable: 3200, other: 4000 };
/** The additional stack that docs/embedded.md specifies for an output that overlaps a key. */
const KEY_COPY_BYTES = KEY + 200;

export const stackSuite = (driver, build) =>
  test('stays within the documented stack, and leaves nothing there that depends on a secret', () =>
    expectDriverLeavesNothing(driver(), STACKS[build], STACKS[build] + 700, KEY_COPY_BYTES));

/** What every small build by CMake promises. It was built in the folder `name`, with -fstack-usage. */
export function smallSuite(driver, name, toolPrefix, kernels) {
  const built = `.cache/m0/${name}/curve9767`;
  const library = `${built}/libcurve9767.a`;
  linkageSuite(driver, library, toolPrefix, kernels);
  stackSuite(driver, kernels === 'portable' ? kernels : 'for size');

  test('is small, and so is each stack frame', () => {
    const total = /(\d+).*TOTALS/.exec(tool(toolPrefix, 'size', '-t', library));
    expect(Number(total[1])).toBeLessThan(88 * 1024);
    const usage = readFileSync(
      `${built}/CMakeFiles/curve9767.dir/native/src/modules/curve9767/firmware.c.su`,
      'utf8',
    );
    const frames = usage
      .trim()
      .split('\n')
      .map((line) => Number(line.split('\t')[1]));
    expect(Math.max(...frames)).toBeLessThan(1024);
  });
}
