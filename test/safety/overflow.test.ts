import { expect, test } from 'vitest';
import { apis } from '../support/apis.ts';
import { expectCaught, run } from '../support/native/build.ts';
import { plantedEntry } from './planted.ts';

const program = (...args) => [process.execPath, 'test/safety/overflow.ts', ...args];

test.each(apis)('%s gives right answers at the limit of the stack, and after it', async (name) => {
  expect(await run(program('index', name))).toBe('survived\n');
});

test('a module that keeps the stack pointer of a broken call is caught', async () => {
  const entry = await plantedEntry([
    'bindings/wasm.ts',
    'core._emscripten_stack_restore(stackTop);',
    '',
  ]);
  await expectCaught(program(entry, 'wasm-simd'), /AssertionError|RuntimeError|ERR_BACKEND/);
});
