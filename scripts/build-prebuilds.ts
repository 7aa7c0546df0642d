/**
 * `npm run build:prebuilds [-- --out DIR] [--objects DIR] [TARGET...]` builds the addons of a release,
 * all with Zig. It links them against an old glibc, and they need no other library.
 */
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { writeBuildSources } from '../native/gen/build-sources.ts';
import { installAddons, NODE_PREFIX } from './addon-files.ts';
import { TARGETS } from './package/targets.ts';
import { needTool } from './toolchain.ts';

interface GypTarget {
  readonly target_name: string;
  readonly variables: { readonly units: readonly string[] };
  readonly cflags_c: readonly string[];
}

const { values, positionals } = parseArgs({
  options: {
    out: { type: 'string', default: 'prebuilds' },
    objects: { type: 'string', default: '.cache/prebuilds' },
  },
  allowPositionals: true,
});
const program = join(needTool('zig'), 'ziglang/zig');
const zig = (...args: string[]): Promise<unknown> => promisify(execFile)(program, args);

writeBuildSources();
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8').replace(/^#.*/, ''));
const gyp: Record<string, string[]> = readJson('binding.gyp').target_defaults;
const addons: GypTarget[] = readJson('native/generated/addons.gypi').targets;

function getCompileFlags(source: string, addon: GypTarget): string[] {
  if (source.endsWith('.S')) return [];
  return [
    '-fPIC',
    '-g0',
    ...(gyp.cflags ?? []),
    ...(gyp.defines ?? []).map((name) => `-D${name}`),
    ...(gyp.cflags_c ?? []),
    ...addon.cflags_c,
    ...(source.includes('/napi/') ? [`-I${join(NODE_PREFIX, 'include/node')}`] : []),
  ];
}

/** No target links against Node. On Windows, native/src/napi/host.h resolves Node-API at load time. */
function getLinkFlags(target: string): string[] {
  if (target.startsWith('linux')) return gyp.ldflags ?? [];
  return target.startsWith('darwin') ? ['-s', '-Wl,-undefined,dynamic_lookup'] : ['-s'];
}

for (const name of positionals.length ? positionals : ['linux-x64', 'linux-arm64']) {
  const triple = TARGETS[name];
  if (!triple) throw new Error(`${name} is not one of ${Object.keys(TARGETS).join(', ')}`);
  // The objects lie as node-gyp's do, which is where the checks of machine code look.
  const directory = join(values.objects, name);
  const built = join(directory, 'build/Release');
  rmSync(directory, { recursive: true, force: true });
  for (const addon of addons) {
    const { target_name, variables } = addon;
    const objectOf = (source: string): string =>
      join(built, 'obj.target', target_name, source.replace(/\w+$/, 'o'));
    const waiting = variables.units.values();
    async function compile(): Promise<void> {
      for (const source of waiting) {
        mkdirSync(dirname(objectOf(source)), { recursive: true });
        await zig(
          'cc',
          ...getCompileFlags(source, addon),
          '-target',
          triple as string,
          '-c',
          source,
          '-o',
          objectOf(source),
        );
      }
    }
    await Promise.all(Array.from({ length: availableParallelism() }, compile));
    const inputs = [...variables.units.map(objectOf), ...getLinkFlags(name)];
    await zig(
      'cc',
      '-target',
      triple,
      '-O2',
      '-shared',
      ...inputs,
      '-o',
      join(built, `${target_name}.node`),
    );
  }
  installAddons(directory, join(values.out, name));
  console.log(`Built ${join(values.out, name)}`);
}
