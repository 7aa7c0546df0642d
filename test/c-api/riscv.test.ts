import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findProgram } from '../../scripts/programs.ts';
import { describeWith } from '../support/needs.ts';
import { apiSuite } from './support/api-suite.ts';
import { buildDriver, startDriver } from './support/driver.ts';
import { smallSuite } from './support/small-suite.ts';
import { vectorSuite } from './support/vector-suite.ts';

const compiler = findProgram('riscv64-unknown-elf-gcc');
const needs = {
  cmake: findProgram('cmake'),
  'gcc-riscv64-unknown-elf': compiler,
  'qemu-user': findProgram('qemu-riscv32'),
};
const settings = (architecture) => ({
  CMAKE_C_COMPILER: compiler,
  CMAKE_TRY_COMPILE_TARGET_TYPE: 'STATIC_LIBRARY',
  CMAKE_C_FLAGS: `-march=${architecture} -mabi=ilp32 -ffreestanding -Wall -Wextra -Werror -fstack-usage`,
  CMAKE_EXE_LINKER_FLAGS: '-nostdlib -Wl,--no-relax',
  CMAKE_C_STANDARD_LIBRARIES: '-lgcc',
  EXTRA_SOURCES: resolve('test/c-api/consumer/riscv.c'),
});

describeWith(needs, 'the CMake target for RV32IMC', () => {
  let driver: ReturnType<typeof startDriver>;
  const call = (...args) => driver.call(...args);
  beforeAll(async () => {
    const program = await buildDriver('rv32', {
      ...settings('rv32imc'),
      CMAKE_SYSTEM_NAME: 'Generic',
    });
    driver = startDriver('qemu-riscv32', [program]);
  });
  afterAll(() => driver?.stop());

  smallSuite(() => driver, 'rv32', 'riscv64-unknown-elf', 'portable');
  vectorSuite(call);
  apiSuite(call, 18, 13);

  test('is the small build even if the system has no name and the option is off', async () => {
    const program = await buildDriver('rv32-unnamed', {
      ...settings('rv32imc'),
      CURVE9767_FIRMWARE: 'OFF',
    });
    const symbols = spawnSync('riscv64-unknown-elf-nm', [program], { encoding: 'utf8' }).stdout;
    expect(symbols).toContain('product_by_halves');
    expect(symbols).not.toContain('c9767_find_best_backend');
  });

  test('is refused without the M extension', async () => {
    await expect(buildDriver('rv32-no-m', settings('rv32ic'))).rejects.toThrow(
      'needs a constant-time 32-bit multiplier',
    );
  });
});
