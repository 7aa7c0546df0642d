/** The buffer suite at every offset on a host and on a Cortex-M4, and in place on other builds. */
import { afterAll, beforeAll, describe } from 'vitest';
import { qemu, qemuArguments } from '../../native/firmware/emulated/qemu.ts';
import { compiler } from '../../native/firmware/toolchain.ts';
import { findProgram } from '../../scripts/programs.ts';
import { compilers } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';
import { bufferSuite, EQUAL_POINTERS, EVERY_SHIFT } from './support/buffer-suite.ts';
import { buildCortexDriver, buildHostDriver, startDriver } from './support/driver.ts';
import { wholeLibrary } from './support/image.ts';

/** More than one chunk of native/src/modules/curve9767/public/batch.h, on a host and in firmware. */
const [HOST_BATCH, FIRMWARE_BATCH] = [18, 2];

/** Returns a function that gives the driver which `start` starts for the current suite. */
function useDriver(start) {
  let driver: ReturnType<typeof startDriver>;
  beforeAll(async () => {
    driver = await start();
  });
  afterAll(() => driver?.stop());
  return () => driver;
}

describeWith(compilers.gcc.needs, 'on a host', () => {
  describe.each([
    ['avx512', EQUAL_POINTERS],
    ['avx2', EVERY_SHIFT],
    ['portable', EQUAL_POINTERS],
  ])('with %s, or the next back end that this CPU runs', (backend, getShifts) => {
    const getDriver = useDriver(async () =>
      startDriver('env', [`BACKEND=${backend}`, ...(await buildHostDriver('gcc', 'buffers'))]),
    );
    bufferSuite(getDriver, HOST_BATCH, getShifts);
  });
});

const needs = { 'gcc-arm-none-eabi': compiler, cmake: findProgram('cmake') };

describeWith({ ...needs, 'qemu-system-arm': qemu }, 'on a Cortex-M4', () => {
  const getDriver = useDriver(async () => {
    const program = await buildCortexDriver('buffers', 'cortex-m4', { CURVE9767_TABLE: 'small' });
    return startDriver(qemu, qemuArguments('cortex-m4', program), 'ignore');
  });
  bufferSuite(getDriver, FIRMWARE_BATCH, EVERY_SHIFT);
});

describeWith(needs, 'on a Cortex-M0+', () => {
  const getDriver = useDriver(() => {
    const caller = wholeLibrary('buffers-m0', 'medium');
    return {
      call: (...args) => caller.call(...args).result,
      getMemory: () => caller.getMemory(),
      stop() {},
    };
  });
  bufferSuite(getDriver, FIRMWARE_BATCH, EQUAL_POINTERS);
});
