/**
 * `node addon-lifecycle.ts SCENARIO` interrupts async calls of the addon. The worker scenarios then
 * print a line and wait for standard input to close, so that the test can search this process.
 */
import { createHook } from 'node:async_hooks';
import { pbkdf2 } from 'node:crypto';
import { once } from 'node:events';
import { readSync, writeSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { promiseHooks } from 'node:v8';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { createShakeArguments, loadAddon } from '../support/addon-call.ts';
import { secretOf } from './secret-uses.ts';

/** Long enough that the pool is still hashing when the worker is terminated. */
export const LONG_INPUT_BYTES = 2 ** 24;

/** A resizable buffer's pages are unmapped with their worker, so only a copy can outlive it. */
export function createSecretInput(length = 4096) {
  const input = new Uint8Array(new ArrayBuffer(length, { maxByteLength: length }));
  const secret = secretOf(0, 0);
  for (let i = 0; i < secret.length; i++) input[1024 + i] = secret[i];
  secret.fill(0);
  return input;
}

function waitForTermination(delayMs = 0) {
  parentPort.postMessage(delayMs);
  for (;;);
}

function startCalls(addon, count = 8, length = undefined) {
  const input = createSecretInput(length);
  for (let i = 0; i < count; i++) addon.runAsync(...createShakeArguments(addon, input));
}

const onAsyncResource = (callback) =>
  createHook({ init: (_id, type) => type === 'curve9767' && callback() }).enable();

export const WORKER_SCENARIOS = {
  'during module initialisation': () =>
    loadAddon(Object.defineProperty({}, 'run', { set: () => waitForTermination() })),
  'while the async resource is created'(addon) {
    startCalls(addon);
    onAsyncResource(waitForTermination);
    startCalls(addon);
  },
  'while the promise is created'(addon) {
    startCalls(addon);
    // V8 resumes the script after a termination inside this hook, so it must block only once.
    const removeHook = promiseHooks.onInit(() => {
      removeHook();
      waitForTermination();
    });
    startCalls(addon);
  },
  'before the pool starts the calls'(addon) {
    pbkdf2('', '', 500_000, 32, 'sha256', () => {});
    startCalls(addon);
    waitForTermination();
  },
  'while the pool runs the calls'(addon) {
    startCalls(addon, 4, LONG_INPUT_BYTES);
    waitForTermination();
  },
  'while the pool runs calls that borrow their buffers'(addon) {
    // As the library does. Node uses freed memory if a worker exits just after a collection has
    // found an addon's functions unreachable, and these allocations cause one.
    globalThis.retainedAddon = addon;
    for (let i = 0; i < 4; i++) {
      // An ordinary buffer is freed without a wipe, unless the addon wipes it.
      const input = new Uint8Array(LONG_INPUT_BYTES);
      const secret = secretOf(0, 0);
      for (let j = 0; j < secret.length; j++) input[1024 + j] = secret[j];
      secret.fill(0);
      addon.runAsyncBorrowing(...createShakeArguments(addon, input));
    }
    waitForTermination();
  },
  'after the pool has run the calls'(addon) {
    startCalls(addon);
    waitForTermination(200);
  },
  'just before the completion callback'(addon) {
    startCalls(addon);
    createHook({ before: () => waitForTermination() }).enable();
  },
  'by its own process.exit()'(addon) {
    startCalls(addon);
    process.exit(1);
  },
};

/** Each prints the output of a call whose input is taken away by an async hook. */
async function printOutputAfter(removeInput) {
  const addon = loadAddon();
  const input = createSecretInput();
  const callArguments = createShakeArguments(addon, input);
  onAsyncResource(() => removeInput(input.buffer));
  await addon.runAsync(...callArguments);
  console.log(callArguments.at(-1).toHex());
}

const MAIN_THREAD_SCENARIOS = {
  shrink: () => printOutputAfter((buffer) => buffer.resize(0)),
  detach: () => printOutputAfter((buffer) => new Uint8Array(buffer.transfer()).fill(0)),
  exit() {
    startCalls(loadAddon(), 4, LONG_INPUT_BYTES);
    process.exit(7);
  },
};

async function runInWorker(scenario) {
  const worker = new Worker(import.meta.filename, { argv: [scenario] });
  worker.once('message', (delayMs) => setTimeout(delayMs).then(() => worker.terminate()));
  const [exitCode] = await once(worker, 'exit');
  writeSync(1, `worker exit code ${exitCode}\n`);
  readSync(0, new Uint8Array(1));
}

const scenario = process.argv[2];
if (import.meta.main) {
  if (isMainThread) await (MAIN_THREAD_SCENARIOS[scenario] ?? runInWorker)(scenario);
  else WORKER_SCENARIOS[scenario](loadAddon());
}
