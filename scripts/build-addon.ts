/**
 * Builds the addon for this machine into prebuilds/.
 * Without a compiler it says so and succeeds, as WebAssembly still works, unless given --required.
 */
import { existsSync, rmSync } from 'node:fs';
import { writeBuildSources } from '../native/gen/build-sources.ts';
import { installAddons, runGyp } from './addon-files.ts';

const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
const musl = process.platform === 'linux' && !header.glibcVersionRuntime;
const target = `prebuilds/${process.platform}-${process.arch}${musl ? '-musl' : ''}`;

writeBuildSources();
const incremental = existsSync('build/Makefile') && !process.argv.includes('--clean');
const build = runGyp(incremental ? ['configure', 'build'] : ['rebuild']);

if (build.status === 0) {
  installAddons('.', target);
} else {
  rmSync(target, { recursive: true, force: true });
  console.error(
    build.stderr
      .split('\n')
      .filter((line) => !line.startsWith('gyp ERR! stack  '))
      .slice(0, 20)
      .join('\n'),
  );
  console.error('The addon was not built, so curve9767 will run on WebAssembly.');
  console.error('Building it takes gcc or clang, make and Python. Then run `npm run build`.');
  if (process.argv.includes('--required')) process.exitCode = 1;
}
