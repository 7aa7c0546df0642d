/** Builds bench/dalek into bench/dalek/pkg with wasm-pack, installing Rust from conda-forge. */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { needTool } from '../scripts/toolchain.ts';

const rust = needTool('rust');
const version = /name = "wasm-bindgen"\nversion = "(.+)"/.exec(
  readFileSync('bench/dalek/Cargo.lock', 'utf8'),
)?.[1];
const bindgen = join(rust, '..', `wasm-bindgen-${version}`);
const folders = [
  join(rust, 'bin'),
  join(bindgen, 'bin'),
  join(needTool('binaryen'), 'node_modules/.bin'),
];
const env = { ...process.env, PATH: [...folders, process.env.PATH].join(delimiter) };

if (!existsSync(join(bindgen, 'bin/wasm-bindgen'))) {
  const install = [
    'install',
    'wasm-bindgen-cli',
    `--version=${version}`,
    '--bin=wasm-bindgen',
    '--locked',
    '--debug',
  ];
  execFileSync('cargo', [...install, '--quiet', `--root=${bindgen}`], { env, stdio: 'inherit' });
}

// Its 32-bit back end with simd128 is its fastest in V8.
const RUSTFLAGS = '--cfg curve25519_dalek_bits="32" -C target-feature=+simd128';
const build = [
  'build',
  '--release',
  '--target=web',
  '--mode=no-install',
  '--no-pack',
  'bench/dalek',
  '--',
  '--locked',
];
execFileSync('wasm-pack', ['--quiet', ...build], { env: { ...env, RUSTFLAGS }, stdio: 'inherit' });
