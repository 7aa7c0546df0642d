import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { computeShake } from '../support/addon-call.ts';
import { hex } from '../support/apis.ts';
import { attempt, onX86Linux, run } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';
import { createSecretInput, LONG_INPUT_BYTES, WORKER_SCENARIOS } from './addon-lifecycle.ts';
import { findCopies } from './process-memory.ts';
import { secretOf } from './secret-uses.ts';

const COMMAND = [process.execPath, 'test/safety/addon-lifecycle.ts'];

/** Makes glibc fill allocated and freed memory, so that an uninitialised pointer crashes. */
const POISONED_HEAP = { GLIBC_TUNABLES: 'glibc.malloc.tcache_count=0:glibc.malloc.perturb=165' };

const SECRETS = [
  secretOf(0, 0),
  computeShake(createSecretInput()),
  computeShake(createSecretInput(LONG_INPUT_BYTES)),
];

/** Returns how the process ended, and where it held any of SECRETS after its worker's exit. */
async function runWorkerScenario(scenario, env) {
  const child = spawn(COMMAND[0], [COMMAND[1], scenario], {
    timeout: 60_000,
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, ...env, UV_THREADPOOL_SIZE: '1' },
  });
  const closed = once(child, 'close');
  const result = {};
  for await (const line of createInterface(child.stdout)) {
    Object.assign(result, { line, copies: findCopies(child.pid, SECRETS).flat() });
    child.stdin.end();
  }
  return { ...result, exit: await closed };
}

const needs = {
  'x86-64 Linux': onX86Linux,
  'the addon (`npm run build`)': existsSync('prebuilds/linux-x64/curve9767.node'),
};

describeWith(needs, "the addon's async calls", () => {
  test.each(Object.keys(WORKER_SCENARIOS))(
    'neither crash nor leave a secret when a worker is terminated %s',
    async (scenario) => {
      // Poisoning also erases freed secrets, so each scenario runs both ways.
      for (const env of [POISONED_HEAP, {}]) {
        expect(await runWorkerScenario(scenario, env)).toEqual({
          line: 'worker exit code 1',
          copies: [],
          exit: [0, null],
        });
      }
    },
  );

  test('do not change the status of process.exit()', async () => {
    const { status, output } = await attempt([...COMMAND, 'exit'], POISONED_HEAP);
    expect({ status, output }).toEqual({ status: 7, output: '' });
  });

  test.each(['shrink', 'detach'])(
    'copy an input before an async hook can %s it',
    async (action) => {
      const output = await run([...COMMAND, action], POISONED_HEAP);
      expect(output.trim()).toBe(hex(computeShake(createSecretInput())));
    },
  );
});
