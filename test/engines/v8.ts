/** The builds of V8 to try, and the flags that hold one to a single way of compiling. */
import { findTool } from '../../scripts/toolchain.ts';
import { onX86Linux } from '../support/native/build.ts';

export const oldest = findTool('old-v8') && `${findTool('old-v8')}/bin/node`;
export const needsNodes = {
  '`npm run tools -- old-v8`': oldest,
  'x86-64 Linux': onX86Linux,
};

export const TIERS = { Liftoff: ['--liftoff-only'], TurboFan: ['--no-liftoff'] };
export const NO_AVX = '--no-enable-avx';
