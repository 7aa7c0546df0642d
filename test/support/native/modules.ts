/** The WebAssembly files that ship, and the calls to try on them. */
import { unpackModule } from '../../../src/bindings/embedding.ts';
import { MAX_DATA } from '../../../src/generated/constants.ts';
import { compileModule } from '../../../wasm/emscripten.ts';
import { build, faultFlags, run } from './build.ts';

export const shippedModule = async (name) =>
  unpackModule((await import(`../../../src/generated/${name}.ts`)).default);

export const faultyModule = (core, fault) =>
  compileModule(
    `fault-${fault}`,
    ['wasm/exports.c', 'wasm/memory.c', ...core.sources.filter((path) => path.endsWith('.c'))],
    ['-Os', ...faultFlags(fault)],
  );

/** Each call of ../constant-time/variants.h as a title, and an [exchange, ...external] for each variant. */
async function listSecretCalls(core) {
  const lines = await run(
    await build('test/support/constant-time/variants.c', { core, compiler: 'gcc' }),
  );
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const listed = {};
export const secretCalls = (core) => (listed[core.name] ??= listSecretCalls(core));

/** Runs one variant on a new instance. Gives its exports, with the records wiped as bindings do. */
export function runVariant(module, variant) {
  const [call, ...external] = variant.map((digits) => Buffer.from(digits, 'hex'));
  const copy = (which, at, offset, size) =>
    which < MAX_DATA && memory.set(external[which].subarray(offset, offset + size), at);
  const { exports } = new WebAssembly.Instance(module, { host: { copy } });
  const memory = new Uint8Array(exports.memory.buffer);
  memory.set(call, exports.exchange());
  if (!exports.run(...external.map(({ length }) => length))) throw new Error('a call was refused');
  memory.fill(0, exports.exchange(), exports.exchange() + call.length);
  return exports;
}

/**
 * The titles of the calls for which `observe` does not see the same in every variant. `bytes` is a
 * file whose first module is `held`.
 */
export async function dependentCalls(core, bytes, observe, held = core.modules[0]) {
  const module = new WebAssembly.Module(bytes);
  const differs = ({ variants }) =>
    new Set(variants.map((variant) => observe(runVariant(module, variant)))).size > 1;
  const calls = (await secretCalls(core)).filter(({ title }) => title.startsWith(`${held.name} `));
  if (!calls.length) throw new Error(`${held.name} has no secret call`);
  return calls.filter(differs).map(({ title }) => title);
}
