/** Writes modules into src/generated, as the text of packing/model.h. */
import { writeOrCheck } from '../scripts/write-or-check.ts';
import { compileModule } from './emscripten.ts';
import { modulesToText } from './packing/pack.ts';

const COMMAND = 'npm run build:wasm';
const UNPACKER_FLAGS = [
  ...['-Os', '-mcpu=mvp', '-mno-bulk-memory', '-mno-bulk-memory-opt', '-sSTACK_SIZE=1024'],
  '-sBINARYEN_EXTRA_PASSES=--remove-exports=*_*,-Os',
];

type Embedding = typeof import('../src/bindings/embedding.ts');

/** `unpackModule` is loaded only once the module that it runs is written. */
async function buildUnpacker(): Promise<Embedding> {
  const unpacker = await compileModule('unpacker', ['wasm/packing/unpack.c'], UNPACKER_FLAGS);
  const source = `const bytes: readonly number[] = [${unpacker.join()}];\nexport default bytes;\n`;
  writeOrCheck('src/generated/unpacker.ts', source, COMMAND);
  return import('../src/bindings/embedding.ts');
}

let embedding: Promise<Embedding> | undefined;

/**
 * Writes src/generated/<name>.ts for each. `unpackModule` reads its default export. A second
 * module is the fallback for the first, has much in common with it, and so is packed after it.
 */
export async function embedModules(
  files: readonly { name: string; bytes: Buffer }[],
): Promise<void> {
  embedding ??= buildUnpacker();
  const { unpackModule } = await embedding;
  const texts = modulesToText(...files.map(({ bytes }) => bytes)).split(' ');
  for (const [i, { name, bytes }] of files.entries()) {
    if (!bytes.equals(unpackModule(texts.slice(0, i + 1).join(' ')))) {
      throw new Error(`${name} differs after packing and unpacking`);
    }
    const source = i
      ? `import before from './${files[i - 1]?.name}.ts';\nconst text: string = before +\n  ' `
      : "const text: string =\n  '";
    writeOrCheck(
      `src/generated/${name}.ts`,
      `${source}${texts[i]}';\nexport default text;\n`,
      COMMAND,
    );
  }
}
