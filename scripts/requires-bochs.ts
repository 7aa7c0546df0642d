/** As a program, exits with status 0 if the AVX-512 checks need Bochs on this machine. */
import { readFileSync } from 'node:fs';

/** Linux's names for what NEEDS_AVX512 and NEEDS_IFMA of native/src/runtime/cpu.h add to AVX2. */
const FLAGS = ['avx512f', 'avx512dq', 'avx512bw', 'avx512vl', 'avx512_vnni', 'avx512ifma'];

const cpuFlags = new Set(
  process.platform === 'linux' ? readFileSync('/proc/cpuinfo', 'utf8').split(/\s/) : [],
);

export const requiresBochs: boolean =
  process.env.CURVE9767_FORCE_BOCHS === '1' || !cpuFlags.isSupersetOf(new Set(FLAGS));

if (import.meta.main) process.exitCode = requiresBochs ? 0 : 1;
