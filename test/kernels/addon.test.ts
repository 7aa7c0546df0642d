/** The addon's binding: a failure injected into each Node-API call in turn. */
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { NODE_PREFIX } from '../../scripts/addon-files.ts';
import { computeShake, createShakeArguments, loadAddon } from '../support/addon-call.ts';
import { seeded } from '../support/apis.ts';
import { compilers, run, WARNINGS } from '../support/native/build.ts';
import { curve9767 } from '../support/native/cores.ts';
import { addonNeeds, addonObjects } from '../support/native/objects.ts';
import { describeWith } from '../support/needs.ts';

const FLAGS = [
  '-std=c23',
  '-O2',
  '-DNAPI_VERSION=8',
  `-isystem${join(NODE_PREFIX, 'include/node')}`,
];

describeWith({ ...compilers.gcc.needs, ...addonNeeds }, 'a failed Node-API call', () => {
  const directory = resolve('.cache/addon-faults');
  const path = join(directory, 'faults.node');
  const counters = new Int32Array(new ArrayBuffer(20));
  const [CALLS_UNTIL_FAILURE, KEEPS_FAILING, FAILURES, LIVE_RESOURCES, UNWIPED_BYTES] =
    counters.keys();
  const input = seeded('input', 100);

  beforeAll(async () => {
    const sources = globSync('native/src/napi/*.[ch]').map((file) => readFileSync(file, 'utf8'));
    const names = new Set(sources.join().match(/(?<=NODE_API\()napi_\w+/g));
    const wrappers = [...names].map(
      (name) => `#ifndef ${name}\n#define ${name}(...) FAILING(${name}(__VA_ARGS__))\n#endif\n`,
    );
    mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, 'failing.h'), wrappers.join(''));
    await run([
      ...['gcc', ...FLAGS, ...WARNINGS, '-shared', '-fPIC', '-ftrivial-auto-var-init=pattern'],
      `-DFAILING_FUNCTIONS="${directory}/failing.h"`,
      ...['test/kernels/addon_faults.c', ...addonObjects(curve9767), '-o', path],
    ]);
  });

  const waitForRelease = () =>
    vi.waitFor(() => expect(counters[LIVE_RESOURCES]).toBe(0), { timeout: 30_000, interval: 2 });

  /**
   * Runs `action` with its first Node-API call failing, then its second, and so on, until none is
   * left to fail. Returns what each run returned or threw; the last is the run without a failure.
   */
  async function failEachCall(action, keepsFailing = false) {
    const outcomes = [];
    do {
      counters[CALLS_UNTIL_FAILURE] = outcomes.length + 1;
      counters[KEEPS_FAILING] = Number(keepsFailing);
      counters[FAILURES] = 0;
      outcomes.push(await Promise.try(action).catch((error) => error));
      await waitForRelease();
      expect(counters[UNWIPED_BYTES]).toBe(0);
    } while (counters[FAILURES]);
    expect(outcomes.length).toBeGreaterThan(5);
    return outcomes;
  }

  function loadWithoutFailure() {
    counters.fill(0);
    return loadAddon({ counters }, path);
  }

  function expectCodedErrors(outcomes) {
    for (const outcome of outcomes)
      expect(outcome?.code).toMatch(/^ERR_(BACKEND|INVALID_ARGUMENT)$/);
  }

  test('fails the load', async () => {
    const outcomes = await failEachCall(() => loadAddon({ counters }, path));
    expect(outcomes.pop().backends).toEqual(loadAddon().backends);
    expectCodedErrors(outcomes);
  });

  test('makes run() throw', async () => {
    const addon = loadWithoutFailure();
    const outcomes = await failEachCall(() => {
      const callArguments = createShakeArguments(addon, input);
      addon.run(...callArguments);
      return callArguments.at(-1);
    });
    expect(outcomes.pop()).toEqual(computeShake(input));
    expectCodedErrors(outcomes);
  });

  test.each([
    ['runAsync', 'one call fails', false],
    ['runAsync', 'every later call fails too, as in a terminating worker', true],
    ['runAsyncBorrowing', 'one call fails', false],
    ['runAsyncBorrowing', 'every later call fails too, as in a terminating worker', true],
  ])('in %s() releases and wipes the job, when %s', async (method, _, keepsFailing) => {
    const addon = loadWithoutFailure();
    const outputs = [];
    const outcomes = await failEachCall(async () => {
      const callArguments = createShakeArguments(addon, input.slice());
      outputs.push(callArguments.at(-1));
      let outcome = 'pending';
      addon[method](...callArguments)?.then(
        () => (outcome = 'resolved'),
        (error) => (outcome = error),
      );
      await waitForRelease();
      return outcome;
    }, keepsFailing);
    expect(outcomes.pop()).toBe('resolved');
    expect(outputs.pop()).toEqual(computeShake(input));
    expect(outcomes).not.toContain('resolved');
    if (keepsFailing) return;
    // The last call is napi_resolve_deferred, after which the promise cannot be rejected.
    expect(outcomes.pop()).toBe('pending');
    expectCodedErrors(outcomes);
    expect(outputs.filter((output) => output.some(Boolean))).toEqual([]);
  });
});
