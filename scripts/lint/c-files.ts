/** The hand-written C and C++ files. They are listed without git, which an exported tree lacks. */
import { globSync } from 'node:fs';

const SOURCE_DIRECTORIES = '{bench,examples,native,scripts,src,test,wasm,zephyr}';
const OUTPUT_DIRECTORIES = '**/{build,generated,node_modules,target}/**';

export const C_FILES: readonly string[] = globSync(`${SOURCE_DIRECTORIES}/**/*.{c,h,cc}`, {
  exclude: [OUTPUT_DIRECTORIES],
})
  .map((path) => path.replaceAll('\\', '/'))
  .sort();
