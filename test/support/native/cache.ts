/** Keeps what a compiler made, by its command and the contents of every file that it read. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from './run.ts';

const FOLDER = '.cache/native';

export function digest(...parts) {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 20);
}

function contentsOf(file) {
  try {
    return readFileSync(file);
  } catch {
    return '';
  }
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Whether this process got the lock. That of a process that died is freed for the next try. */
function take(lock) {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
    const holder = Number(contentsOf(lock));
    if (holder && !isRunning(holder)) rmSync(lock, { force: true });
    return false;
  }
}

/** The output of a command, or undefined while another test is making it. */
async function tryCached({ command, linked = [] }) {
  const stem = `${FOLDER}/${digest(...command)}`;
  const [lock, rule, partial] = [`${stem}.lock`, `${stem}.d`, `${stem}.${process.pid}`];
  // The compiler's own rule for make lists the source and its headers.
  const output = () => {
    const read = String(contentsOf(rule)).match(/(?:\\ |[^\s\\])+/g) ?? [];
    const files = [...read.slice(1).map((file) => file.replaceAll('\\ ', ' ')), ...linked];
    return `${stem}-${digest(...files.map(contentsOf))}`;
  };
  const found = output();
  if (existsSync(found)) return found;
  mkdirSync(FOLDER, { recursive: true });
  if (!take(lock)) return undefined;
  try {
    if (!existsSync(output())) {
      await run([...command, '-MMD', '-MT', 'output', '-MF', rule, '-o', partial]);
      renameSync(partial, output());
    }
    return output();
  } finally {
    rmSync(lock, { force: true });
  }
}

/**
 * The output of each job: a `command` that compiles one source, and the files `linked` with it.
 * Test files that want the same ones at once share the work.
 */
export async function cached(...jobs) {
  const outputs = [];
  for (;;) {
    for (const [i, job] of jobs.entries()) outputs[i] ??= await tryCached(job);
    if (outputs.every(Boolean)) return outputs;
    await sleep(50);
  }
}
