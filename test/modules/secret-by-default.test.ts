/** A new operation comes under every check, though its manifest says nothing of secrets. */
import { expect, test } from 'vitest';
import { asPublic, isSecret } from '../../native/gen/manifest.ts';
import { linkWasm } from '../../wasm/link.ts';
import { instrument } from '../support/constant-time/instrument.ts';
import { traceProgram } from '../support/constant-time/shadow.ts';
import { STOP_AT_AN_ERROR } from '../support/constant-time/valgrind.ts';
import { fuzzProgram, OPTIONS } from '../support/fuzz-targets.ts';
import { build, compilers, expectCaught, run } from '../support/native/build.ts';
import { dependentCalls } from '../support/native/modules.ts';
import { describeWith } from '../support/needs.ts';
import { residueProgram } from '../support/residue/residue.ts';
import { debianProgram } from '../support/tools.ts';
import { linked, toyModule } from './toy.ts';

const toy = (fault) => linked(toyModule(`toy-${fault ?? 'sound'}`, fault));
const gcc = { compiler: 'gcc' };

const taint = async (core) => [
  ...['valgrind', ...STOP_AT_AN_ERROR],
  ...(await build('test/support/constant-time/taint.c', {
    core,
    ...gcc,
    mainFlags: ['-DVALGRIND'],
  })),
];
const trace = (core) => traceProgram({ core });
const residue = (core) => residueProgram({ core, ...gcc });
const fuzz = async (core) => [
  ...(await fuzzProgram({ main: 'calls', core })),
  ...[...OPTIONS, '-seed=1', '-runs=2000'],
];

test('an operation is public only if every input and its output are', () => {
  const byte = asPublic(1);
  const all = { inputs: { left: byte, right: byte }, data: { message: byte }, output: byte };
  expect(isSecret(all)).toBe(false);
  for (const one of [
    { inputs: { left: byte, right: 1 } },
    { data: { message: 1 } },
    { output: 1 },
    { output: { bytes: 2, public: 1 } },
  ]) {
    expect(isSecret({ ...all, ...one })).toBe(true);
  }
});

const needs = { ...compilers.gcc.needs, ...compilers.clang.needs, ...debianProgram('valgrind') };

describeWith(needs, 'an operation with no annotation', () => {
  test.each([
    ['secret tracking', 'BRANCH', taint, /uninitialised value.*\n.*handle_reverse/],
    ['the trace', 'BRANCH', trace, /toy reverse of 1 on portable: secrets change the trace/],
    ['the search for residue', 'DEPTH', residue, /toy reverse of 1 .* depth of \d{4}/],
    ['the fuzzer', 'OVERRUN', fuzz, /heap-buffer-overflow/],
  ])('passes %s, and fails it with a planted %s', async (_, fault, check, report) => {
    await run(await check(toy()));
    await expectCaught(await check(toy(fault)), report);
  });
});

describeWith({ ...compilers.gcc.needs, ...compilers.emscripten.needs }, 'in WebAssembly', () => {
  test.each([
    [undefined, []],
    ['BRANCH', ['toy reverse of 1']],
  ])('with the fault %s, traces differ in %j', async (fault, expected) => {
    const core = toy(fault);
    const { plain } = core.modules[0].wasm;
    const traced = await instrument(plain.name, await linkWasm(core.modules, plain));
    expect(await dependentCalls(core, traced, ({ checksum }) => checksum.value)).toEqual(expected);
  });
});
