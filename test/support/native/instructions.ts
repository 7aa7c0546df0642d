/** Compares the instructions in an addon's x86-64 objects with what the CPU check asks of each. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { attempt, build, run } from './build.ts';

/** What GNU as calls each feature of runtime/cpu.h that brings instructions. */
const EXTENSIONS = {
  AVX: 'avx',
  AVX2: 'avx2',
  BMI1: 'bmi',
  BMI2: 'bmi2',
  ADX: 'adx',
  AVX512F: 'avx512f',
  AVX512DQ: 'avx512dq',
  AVX512BW: 'avx512bw',
  AVX512VL: 'avx512vl',
  AVX512VNNI: 'avx512_vnni',
  AVX512IFMA: 'avx512ifma',
  SHA: 'sha',
};

/** Any x86-64 runs these: the first two as a no-op, and tzcnt as the bsf that compilers mean. */
const HARMLESS = /^(((data16|cs) )*nop|endbr64|tzcnt)/;

/** Each of these is behind a test of its own, in detect_cpu_features or wipe_vector_registers. */
const GUARDED = { 'choice.o': /^xgetbv/, 'run.o': /^(vzeroall|(vpxord|kxorw) +(%\w+),\3,\3$)/ };

const symbolsOf = async (object, ...flags) =>
  (await run(['nm', '-j', ...flags, object])).split('\n');

/** The symbols through which a module's code is reached: its units, and a prime field's loops. */
function entryKind(core, symbol) {
  const isUnit = core.modules.some(({ name, backends }) =>
    Object.values(backends).some(({ single, lanes }) =>
      [single, lanes].some((unit) => symbol === `c9767_${name}_${unit}`),
    ),
  );
  return isUnit ? 'unit' : symbol.endsWith('_loops') && 'loops';
}

const inAll = ([first, ...rest]) =>
  first.filter((name) => rest.every((other) => other.includes(name)));

/** The features that are checked before each object runs, as the linked core itself gives them. */
export async function checkedFeatures(core, objects) {
  const symbols = [];
  for (const object of objects) {
    const defined = await symbolsOf(object, '--defined-only', '--extern-only');
    symbols.push({ object, defined, used: await symbolsOf(object, '--undefined-only') });
  }
  const entries = symbols.flatMap(({ defined }) => defined.filter((name) => entryKind(core, name)));
  const rows = entries.map((name) => `X(${entryKind(core, name)}, ${name})`);
  const mainFlags = [`-DENTRIES(X)=${rows.join(' ')}`];
  const program = await build('test/support/native/needs.c', {
    core,
    compiler: 'gcc',
    objects,
    mainFlags,
  });
  const lines = (await run(program)).split('\n');
  const features = new Map();
  for (const { object, defined } of symbols) {
    const own = defined.filter((name) => entries.includes(name));
    const needs = own.map((name) => lines[entries.indexOf(name)].match(/\w+/g) ?? []);
    if (own.length) features.set(object, inAll(needs));
  }

  // Assembly, x4 units and Keccak's lanes may use what all their callers have.
  for (const { object, defined } of symbols) {
    const isAssembly = core.assembly.some((file) => object.endsWith(file.replace(/S$/, 'o')));
    if (!isAssembly && !/_(x4|keccak)\.o$/.test(object)) continue;
    const callers = symbols.filter(({ used }) =>
      used.some((name) => name && defined.includes(name)),
    );
    if (!callers.length) continue; // it is for another architecture, and has no code
    features.set(object, inAll(callers.map((caller) => features.get(caller.object) ?? [])));
  }
  return features;
}

/** The names of the instructions in an object that an assembler with only `features` refuses. */
export async function uncheckedInstructions(object, features = []) {
  const listing = await run(['objdump', '-d', '--no-show-raw-insn', '--no-addresses', object]);
  const texts = new Set(listing.match(/(?<=^\t).+/gm));
  const lines = [...texts]
    .map((text) => text.replace(/ *#.*/, '').replace(/<.*>/, '.'))
    .filter((text) => !HARMLESS.test(text) && !GUARDED[basename(object)]?.test(text));
  const folder = mkdtempSync(join(tmpdir(), 'instructions-'));
  writeFileSync(`${folder}/all.s`, `${lines.join('\n')}\n`);
  const march = ['generic64', ...features.flatMap((name) => EXTENSIONS[name] ?? [])].join('+');
  const assemble = ['as', `-march=${march}`, `${folder}/all.s`, '-o', `${folder}/all.o`];
  const { status, output } = await attempt(assemble);
  rmSync(folder, { recursive: true });
  const refused = [...output.matchAll(/:(\d+): Error/g)].map(([, line]) => lines[line - 1]);
  if (status !== 0 && !refused.length) throw new Error(output);
  return [...new Set(refused.map((text) => text.match(/^(\{\w+\} )?\w+/)[0]))];
}

/** By object and features. A mutant shares all but a few objects with the addon. */
const resultCache = new Map();

/** "object: instruction" for each that a CPU could pass the check without. `binding` needs none. */
export async function uncheckedInAddon(core, objects, binding) {
  const features = await checkedFeatures(core, objects);
  const found = [];
  for (const object of [...objects, binding]) {
    const key = `${object} ${features.get(object)}`;
    if (!resultCache.has(key)) {
      resultCache.set(key, await uncheckedInstructions(object, features.get(object)));
    }
    found.push(...resultCache.get(key).map((name) => `${basename(object)}: ${name}`));
  }
  return found;
}
