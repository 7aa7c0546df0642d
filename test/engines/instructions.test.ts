/**
 * SSE overwrites an operand, so without AVX an engine moves registers about, and which ones depends
 * on what else holds each operand. This tries every vector instruction that we ship in every such way.
 */
import { writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { run } from '../support/native/build.ts';
import { wasmNames } from '../support/native/cores.ts';
import { describeWith } from '../support/needs.ts';
import { scratch } from './programs.ts';
import { assemble, needsBinaryen, shippedText } from './text.ts';
import { NO_AVX, needsNodes, oldest, TIERS } from './v8.ts';

const Q15 = 'i16x8.q15mulr_sat_s';
/** Without AVX, Liftoff miscompiles these unless nothing else holds their first operand. */
const MISCOMPILED = [Q15, 'i8x16.swizzle'];
const VECTOR_INSTRUCTION = /(?<=\()(?:v128|[if]\d+x\d+)\.[^()\n]+/g;
const TAKES_NO_VECTOR = /\.(const|load\w*|store\w*|splat)\b/;

/** A vector operand is a local that lives on, a value that nothing else holds, or the first local. */
const VECTORS = {
  held: (i) => `(local.get ${i})`,
  fresh: (i) => `(v128.load (i32.const ${16 * i}))`,
  first: () => '(local.get 0)',
};

const ofType = (type) => ({
  constant: () => `(${type}.const 5)`,
  variable: () => `(${type}.load (i32.const 48))`,
});
const laneType = (instruction) => /^[if]64/.exec(instruction)?.[0] ?? 'i32';

function operandsOf(instruction) {
  if (instruction.includes('replace_lane')) return [VECTORS, ofType(laneType(instruction))];
  if (/\.(shl|shr_[su])\b/.test(instruction)) return [VECTORS, ofType('i32')];
  if (/\.(neg|not|any_true|bitmask|ext(ract_lane|end)\w*)\b/.test(instruction)) return [VECTORS];
  return Array(instruction.includes('bitselect') ? 3 : 2).fill(VECTORS);
}

/** One exported function for each way to give an instruction its operands. */
function casesOf(instruction) {
  let ways = [[]];
  for (const kinds of operandsOf(instruction))
    ways = ways.flatMap((way) => Object.entries(kinds).map((kind) => [...way, kind]));
  const type = /extract_lane|any_true|bitmask/.test(instruction) ? laneType(instruction) : 'v128';
  const eachLocal = (code) => [0, 1, 2].map(code).join(' ');
  return ways.map(
    (way) => `(func (export "${instruction}: ${way.map(([name]) => name).join(' ')}")
      (local v128 v128 v128)
      ${eachLocal((i) => `(local.set ${i} ${VECTORS.fresh(i)})`)}
      (${type}.store (i32.const 64) (${instruction} ${way.map(([, code], i) => code(i)).join(' ')}))
      ${eachLocal((i) => `(v128.store (i32.const ${80 + 16 * i}) (local.get ${i}))`)})`,
  );
}

describeWith({ ...needsBinaryen, ...needsNodes }, 'the vector instructions that we ship', () => {
  const file = `${scratch}/cases.wasm`;
  const results = async (...node) =>
    JSON.parse(await run([...node, 'test/engines/aliasing.cjs', file]));
  let shipped = '';
  let expected = {};

  beforeAll(async () => {
    shipped = (await Promise.all(wasmNames.map(shippedText))).join('');
    const used = [...new Set(shipped.match(VECTOR_INSTRUCTION))];
    const cases = used.filter((name) => !TAKES_NO_VECTOR.test(name)).flatMap(casesOf);
    writeFileSync(file, assemble(`(module (memory (export "memory") 1) ${cases.join('\n')})`));
    expected = await results(process.execPath, ...TIERS.TurboFan);
  });

  async function wrongCases(node, tier) {
    const got = await results(node, ...TIERS[tier], NO_AVX);
    return Object.keys(expected).filter((name) => got[name] !== expected[name]);
  }

  test.each(Object.keys(TIERS))(
    '%s needs no AVX for any, given fresh first operands',
    async (tier) => {
      const avoided = new RegExp(`^(${MISCOMPILED.join('|')}): (held|first) `);
      expect(Object.keys(expected).length).toBeGreaterThan(300);
      for (const node of [oldest, process.execPath])
        expect((await wrongCases(node, tier)).filter((name) => !avoided.test(name))).toEqual([]);
    },
  );

  test('the cases find the fault that Liftoff is known to have', async () => {
    expect(await wrongCases(oldest, 'Liftoff')).toContain(`${Q15}: held fresh`);
  });

  test.each(MISCOMPILED)('the first operand of every %s is made on the spot', (instruction) => {
    const operands = shipped.split(`(${instruction}`).slice(1);
    const makers = new Set(operands.map((code) => /[\w.]+/.exec(code)[0]));
    expect(operands.length).toBeGreaterThan(0);
    expect(['v128.const', 'v128.or']).toEqual(expect.arrayContaining([...makers]));
  });
});
