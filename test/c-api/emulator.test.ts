import { setImmediate } from 'node:timers/promises';
import { beforeAll } from 'vitest';
import type { Caller } from '../../native/firmware/emulated/caller.ts';
import { compiler } from '../../native/firmware/toolchain.ts';
import { describeWith } from '../support/needs.ts';
import { apiSuite } from './support/api-suite.ts';
import { wholeLibrary } from './support/image.ts';
import { vectorSuite } from './support/vector-suite.ts';

describeWith({ 'gcc-arm-none-eabi': compiler }, 'the firmware library on a Cortex-M0+', () => {
  let caller: Caller;
  beforeAll(() => {
    caller = wholeLibrary('emulator');
  });
  // Yielding lets the test runner's messages through.
  const call = (...args) => setImmediate(caller.call(...args).result);
  vectorSuite(call);
  apiSuite(call, 2, 97);
});
