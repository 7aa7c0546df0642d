import { expect, test } from 'vitest';
import { apis, bindingApis } from '../support/apis.ts';
import { run } from '../support/native/build.ts';
import { plantedEntry } from './planted.ts';

/**
 * Bytes of growth, on the JavaScript heap with its buffers and in the whole process. The first is
 * under a byte for each call, and over what the engine's table of finalizers swings by.
 */
const FLAT = { collected: 3 * 2 ** 20, resident: 2 ** 24 };

// A young generation of fixed size, whose own growth would otherwise count.
const NODE = [process.execPath, '--expose-gc', '--max-semi-space-size=1'];

async function leaks(entry, backend, count) {
  const grown = JSON.parse(
    await run([...NODE, 'test/safety/churn.ts', entry, backend, `${count}`]),
  );
  return Object.keys(grown)
    .filter((what) => grown[what] > (FLAT[what] ?? 0))
    .map((what) => `${what}: ${grown[what]}`);
}

test.each(bindingApis)('five million mixed calls on %s leave memory flat', async (backend) => {
  expect(await leaks('index', backend, 5_000_000)).toEqual([]);
});

test.each([
  [/collected.*resident/, 'curves/curve9767/scalar.ts', 'this[BOX] = SCALAR'],
  [/signerKept/, 'curves/curve9767/streams.ts', 'return this;'],
])('a planted leak is caught: %s', async (report, file, right) => {
  const entry = await plantedEntry([file, right, `(globalThis.kept ??= []).push(this); ${right}`]);
  expect((await leaks(entry, apis[0][0], 500_000)).join()).toMatch(report);
});
