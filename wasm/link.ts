/**
 * Links a set of modules into one WebAssembly file, with their known answers. Each kernel gets a
 * probe (see probe/probe.h), and its answer is what the same probe gives in plain C on this machine,
 * with no WebAssembly engine in the way.
 */
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { include, linkedList } from '../native/gen/emit.ts';
import type { Module, WasmBuild } from '../native/gen/manifest.ts';
import { boundSources } from '../native/gen/modules.ts';
import { compileModule } from './emscripten.ts';

const run = promisify(execFile);
const FLAGS = ['-mno-bulk-memory', '-mno-bulk-memory-opt'];

/** `build` is that of the first module, and says whether all get SIMD where they have it. */
export async function linkWasm(
  set: readonly [Module, ...Module[]],
  build: WasmBuild,
  moreFlags: readonly string[] = [],
): Promise<Buffer> {
  const directory = `.cache/wasm/${build.name}.sources`;
  mkdirSync(directory, { recursive: true });
  const write = (file: string, text: string): string => {
    writeFileSync(`${directory}/${file}.c`, text);
    return `${directory}/${file}.c`;
  };
  const withProbe = ({ wasm }: Module, unit: string, index: number, lanes: boolean): string =>
    `${include(directory, unit)}#define PROBE_NAME probe_${index}\n#define PROBES_LANES ${+lanes}\n` +
    include(directory, wasm.selfTest);

  async function answerOf(module: Module, lanes: boolean): Promise<string> {
    const text =
      withProbe(module, module.wasm.reference, 0, lanes) + include(directory, 'wasm/probe/print.c');
    const program = resolve(directory, 'reference');
    const unusedLeftOut = ['-ffunction-sections', '-fdata-sections', '-Wl,--gc-sections'];
    const options = ['-std=c23', '-O1', '-DC9767_PLAIN_C', ...unusedLeftOut, '-o', program];
    await run(process.env.CC ?? 'cc', [...options, write('reference', text)]);
    return (await run(program)).stdout.trim();
  }

  const probed = new Map<string, string>();
  let probes = '';
  for (const module of set) {
    const { simd, plain } = module.wasm;
    for (const unit of (simd && build.flags.includes('-msimd128') ? simd : plain).testedUnits) {
      const index = probed.size;
      const lanes = unit.endsWith('_lanes.c');
      probed.set(unit, write(`unit_${index}`, withProbe(module, unit, index, lanes)));
      probes += ` X(probe_${index}, ${await answerOf(module, lanes)})`;
    }
  }

  const sources = [
    ...['wasm/exports.c', 'wasm/memory.c', write('list', linkedList(directory, set))],
    ...boundSources(set).flatMap((path) => (path.endsWith('.c') ? (probed.get(path) ?? path) : [])),
    write('check', `#define PROBES(X)${probes}\n${include(directory, 'wasm/probe/check.c')}`),
  ];
  return compileModule(build.name, sources, [...FLAGS, ...build.flags, ...moreFlags]);
}
