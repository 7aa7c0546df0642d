/** Runs program.c on QEMU's Cortex-M4, and adds up the model's cycles over its trace. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { boardFor, qemu, qemuArguments } from '../../native/firmware/emulated/qemu.ts';
import {
  buildLibrary,
  inRepository,
  linkImage,
  type Table,
} from '../../native/firmware/toolchain.ts';
import { cyclesOf, disassemble, type Instruction } from './model.ts';

const CALLS = ['keygen', 'ecdh', 'sign', 'verify'] as const;
const cpu = 'cortex-m4';

export interface Run {
  cycles: number;
  /** A hash of the address of every instruction, in order. */
  trace: number;
}

/** Each call's runs, on other secrets in each round. */
export async function measure(
  directory: string,
  table: Table,
  rounds: number,
): Promise<Record<(typeof CALLS)[number], Run[]>> {
  if (!qemu) throw new Error('qemu-system-arm is missing: install it.');
  const program = [inRepository('bench/m4/program.c'), `-DROUNDS=${rounds}`];
  const inputs = [...program, buildLibrary(directory, table, cpu)];
  const { elf, symbols } = linkImage(join(directory, 'bench.elf'), {
    inputs,
    cpu,
    board: boardFor(cpu),
  });
  const [code, mark] = [disassemble(elf), (symbols.get('mark') as number) & ~1];
  const log = join(directory, 'trace.log');
  execFileSync(qemu, [...qemuArguments(cpu, elf), '-singlestep', '-d', 'exec,nochain', '-D', log], {
    stdio: 'pipe',
  });

  const runs: Run[] = [];
  let run: Run | undefined;
  let before: Instruction | undefined;
  let at = 0;
  const lines = createInterface(createReadStream(log)).on('line', (line) => {
    if (!line.startsWith('Trace')) return;
    const next = Number.parseInt(line.slice(line.indexOf('/') + 1), 16);
    const now = code.get(at);
    if (run && now) {
      run.cycles += cyclesOf(now, before, next !== at + now.size);
      run.trace = Math.imul(run.trace ^ (run.trace >>> 15) ^ at, 0x9e3779b1);
    }
    if (next === mark) {
      if (run) runs.push(run);
      run = run ? undefined : { cycles: 0, trace: 0 };
    }
    [before, at] = [now, next];
  });
  await once(lines, 'close');
  rmSync(log);
  const of = (call: number): Run[] => runs.filter((_, i) => i % CALLS.length === call);
  return { keygen: of(0), ecdh: of(1), sign: of(2), verify: of(3) };
}
