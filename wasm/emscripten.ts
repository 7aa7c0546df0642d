/** Compiles C to a WebAssembly module with fixed memory and none of Emscripten's glue. */
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { needTool } from '../scripts/toolchain.ts';

/** The module is also left in .cache/wasm/, for tests and profilers. */
export async function compileModule(
  name: string,
  sources: string[],
  flags: string[],
): Promise<Buffer> {
  const emscripten = needTool('emscripten');
  const env = {
    ...process.env,
    PATH: join(emscripten, 'bin') + delimiter + process.env.PATH,
    CONDA_PREFIX: emscripten,
    EM_BINARYEN_ROOT: join(needTool('binaryen'), 'node_modules/binaryen'),
  };
  const output = `.cache/wasm/${name}.wasm`;
  mkdirSync('.cache/wasm', { recursive: true });
  const settings = [
    'STANDALONE_WASM',
    'STACK_SIZE=131072',
    'INITIAL_MEMORY=1310720',
    'MALLOC=none',
  ];
  await promisify(execFile)(
    join(emscripten, 'bin/emcc'),
    [
      ...['-std=c23', '-O2', '-Wall', '-Wextra', '-Werror', '-Wno-version-check', '--no-entry'],
      ...settings.map((setting) => `-s${setting}`),
      ...flags,
      ...sources,
      ...['-o', output],
    ],
    { env },
  );
  return readFileSync(output);
}
