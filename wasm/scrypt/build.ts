/** Builds src/generated/wasm-scrypt.ts, which src/protocols/age/romix.ts runs. */
import { embedModules } from '../embed.ts';
import { compileModule } from '../emscripten.ts';

const NAME = 'wasm-scrypt';
const FLAGS = [
  ...['-Os', '-mcpu=mvp', '-mno-bulk-memory', '-mno-bulk-memory-opt', '-sSTACK_SIZE=1024'],
  ...['-sINITIAL_MEMORY=65536', '-sALLOW_MEMORY_GROWTH'],
  '-sBINARYEN_EXTRA_PASSES=--remove-exports=*_*,-Os',
];

export const buildScrypt = async (): Promise<void> =>
  embedModules([{ name: NAME, bytes: await compileModule(NAME, ['wasm/scrypt/romix.c'], FLAGS) }]);
