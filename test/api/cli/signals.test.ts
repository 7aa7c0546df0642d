import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { CLI, TIMEOUT_MILLISECONDS, waitForExit, workspace } from '../../support/cli.ts';
import { SMALL_FILES } from '../../support/cli-fixtures.ts';

/** Sends `signal` to a command that has a temporary file open and is waiting for input. */
async function interruptCommand(signal) {
  const { snapshot, cwd } = workspace(SMALL_FILES);
  const before = snapshot();
  const command = [process.execPath, CLI, ...'encrypt --to e.pub - --out hello --force'.split(' ')];
  const child = spawn('sh', ['-c', 'ulimit -c 0; exec "$@"', 'sh', ...command], {
    cwd,
    timeout: TIMEOUT_MILLISECONDS,
  });
  const exit = waitForExit(child);
  await vi.waitUntil(() => readdirSync(cwd).length > before.length, TIMEOUT_MILLISECONDS);
  process.kill(child.pid, signal);
  return { ...(await exit), before, snapshot };
}

test.each(
  'HUP INT QUIT TERM ABRT TRAP SYS USR1 USR2 ALRM VTALRM PROF XCPU IO PWR STKFLT'.split(' '),
)('SIG%s removes the temporary file, then terminates the command', async (name) => {
  const { signal, before, snapshot } = await interruptCommand(`SIG${name}`);
  expect(signal).toBe(`SIG${name}`);
  expect(snapshot()).toEqual(before);
});

const REAL_TIME_SIGNAL = 40;
test.each(['SIGKILL', 'SIGSEGV', 'SIGBUS', 'SIGILL', 'SIGFPE', REAL_TIME_SIGNAL])(
  'the watchdog removes the temporary file after signal %s',
  async (sentSignal) => {
    const { signal, before, snapshot } = await interruptCommand(sentSignal);
    // Node has no name for a real-time signal.
    if (sentSignal !== REAL_TIME_SIGNAL) expect(signal).toBe(sentSignal);
    await vi.waitFor(() => expect(snapshot()).toEqual(before), 10_000);
  },
);

test('SIGUSR1 opens no debugger port in a command without a temporary file', async () => {
  const child = workspace(SMALL_FILES).start('encrypt --to e.pub - --out -');
  child.stdout.once('data', () => child.kill('SIGUSR1'));
  expect(await waitForExit(child)).toEqual({ status: null, signal: 'SIGUSR1', stderr: '' });
});
