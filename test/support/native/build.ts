/** Builds and runs test programs around a core. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { manifestsFlag } from '../../../native/gen/details.ts';
import { findTool } from '../../../scripts/toolchain.ts';
import { compileModule } from '../../../wasm/emscripten.ts';
import { debianProgram, pinnedTools } from '../tools.ts';
import { cached, digest } from './cache.ts';
import { curves } from './cores.ts';
import { addonObjects, objectFolder } from './objects.ts';
import { attempt, run } from './run.ts';

export { attempt, run };

export const onX86Linux = process.platform === 'linux' && process.arch === 'x64';

/** Whether Linux reports this flag of an x86-64 CPU. */
export const cpuHas = (flag) =>
  onX86Linux && readFileSync('/proc/cpuinfo', 'utf8').split(/\s/).includes(flag);

const gcc = { ...debianProgram('gcc', 'build-essential'), 'x86-64 Linux': onX86Linux };

/** `needs` is for describeWith, and `runner` goes before a program to run it. */
export const compilers = {
  gcc: { command: 'gcc', needs: gcc },
  clang: {
    command: `${findTool('clang')}/bin/clang`,
    // The system's headers and libraries, and debug information that valgrind reads.
    flags: ['--no-default-config', '--sysroot=/', '-fdebug-default-version=4'],
    needs: { ...pinnedTools('clang'), ...gcc },
  },
  arm64: {
    command: 'aarch64-linux-gnu-gcc',
    standard: 'c2x', // Debian's cross compiler is gcc 12
    runner: ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu'],
    needs: {
      ...debianProgram('aarch64-linux-gnu-gcc', 'gcc-aarch64-linux-gnu libc6-dev-arm64-cross'),
      ...debianProgram('qemu-aarch64', 'qemu-user'),
    },
  },
  emscripten: {
    runner: [process.execPath, '--no-warnings', 'test/support/native/run-wasi.mjs'],
    needs: pinnedTools('emscripten', 'binaryen'),
  },
};

const digestOfC = (...directories) =>
  digest(
    ...directories.flatMap((directory) =>
      readdirSync(directory, { recursive: true })
        .filter((file) => /\.[chS]$/.test(file))
        .sort()
        .map((file) => readFileSync(join(directory, file))),
    ),
  );

export const WARNINGS = ['-Wall', '-Wextra', '-Werror'];
/** For clang. The bounds check and the fuzzers use the same flags, and so share their objects. */
export const SANITIZER_FLAGS = [
  '-O1',
  '-DC9767_CHECKED',
  '-fsanitize=fuzzer-no-link,address,undefined',
  '-fno-sanitize-recover=all',
  // Nearly every comparison is a loop's, and tracing those is many times slower.
  '-fno-sanitize-coverage=trace-cmp,stack-depth',
];
export const faultFlags = (fault) =>
  fault ? [`-DFAULT_${fault}`, '-include', 'test/support/native/faults.h'] : [];

function commandOf({ compiler, flags = [] }) {
  const { command, flags: own = [], standard = 'c23' } = compilers[compiler];
  return [
    command,
    ...own,
    ...new Set([`-std=${standard}`, '-O2', '-g1', '-fPIC', ...WARNINGS, ...flags]),
  ];
}

/** One object for each source. `fault` names one of faults.h, for the sources that match `faulty`. */
export function compile(sources, { faulty = /portable|runtime\/run\./, ...options }) {
  const jobs = sources.map((source) => {
    const planted = faulty.test(source) ? faultFlags(options.fault) : [];
    return { command: [...commandOf(options), ...planted, '-c', source] };
  });
  return cached(...jobs);
}

/**
 * Gives the command that runs the program in `main`. `flags` apply to every file and `mainFlags` to
 * that one. The program is linked with `objects`, or else with a build of `sources`.
 */
export async function build(main, options) {
  const { core, compiler, flags = [], fault, sources = core.sources } = options;
  const manifests = core ? [manifestsFlag(core.modules)] : [];
  const mainFlags = [...manifests, ...(options.mainFlags ?? [])];
  const { runner = [] } = compilers[compiler];
  if (compiler === 'emscripten') {
    const memory = ['-sINITIAL_MEMORY=16mb', '-sSTACK_SIZE=1mb', '-sMALLOC=emmalloc'];
    const all = ['-Os', ...flags, ...mainFlags, ...faultFlags(fault), ...memory];
    const name = digest(main, ...all, digestOfC('native', 'wasm', 'test'));
    const path = `.cache/wasm/${name}.wasm`;
    const inC = sources.filter((source) => source.endsWith('.c'));
    if (!existsSync(path)) await compileModule(name, [main, ...inC], all);
    return [...runner, path];
  }
  const plain = compiler === 'gcc' && flags.every((flag) => flag === '-O2') && !options.sources;
  // The prime fields take minutes to compile, so their addon's objects stand in for a plain build.
  const reused =
    plain && core === curves && existsSync(objectFolder(core)) ? addonObjects(core) : undefined;
  const objects = options.objects ?? reused ?? (await compile(sources, options));
  const command = [...commandOf(options), ...mainFlags, '-Wl,-z,now', main, ...objects];
  return [...runner, ...(await cached({ command, linked: objects }))];
}

/** Expects the command to fail, with a report that matches. */
export async function expectCaught(command, pattern) {
  const { status, output } = await attempt(command);
  if (status === 0 || !pattern.test(output)) {
    throw new Error(`the planted fault was missed (${status}):\n${output.slice(-2000)}`);
  }
}
