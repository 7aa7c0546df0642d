/** Builds ../consumer with CMake, and calls the C API through its driver. */
import { execFile, spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { Duplex } from 'node:stream';
import { promisify } from 'node:util';
import { layOut } from '../../../native/firmware/emulated/arguments.ts';
import { boardFor } from '../../../native/firmware/emulated/qemu.ts';
import { compiler, inRepository, publicFunctions } from '../../../native/firmware/toolchain.ts';
import { hostSources, library } from '../../../native/gen/modules.ts';
import { build } from '../../support/native/build.ts';
import { channelOver } from './channel.ts';

const run = promisify(execFile);
const FUNCTIONS = [...publicFunctions(), 'copy_backend_name'];
const [REGISTER_BYTES, PAINT] = [512, 0xa5];

/** An empty folder, but for the list of functions that the driver includes. */
export function driverFolder(name, functions = FUNCTIONS) {
  const directory = `.cache/m0/${name}`;
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory, { recursive: true });
  writeFileSync(`${directory}/functions.inc`, functions.map((f) => `FUNCTION(${f})\n`).join(''));
  return directory;
}

export async function buildDriver(name, settings) {
  const directory = driverFolder(name);
  const options = Object.entries(settings).map(([key, value]) => `-D${key}=${value}`);
  await run('cmake', ['-S', 'test/c-api/consumer', '-B', directory, ...options]);
  await run('cmake', ['--build', directory, '--parallel', '2']);
  return `${directory}/driver`;
}

/** The same for a Cortex-M on QEMU. `floats` is its ABI. */
export function buildCortexDriver(name, cpu, settings, floats = '-mfloat-abi=soft') {
  const [emulated, { flash, ram }] = [inRepository('native/firmware/emulated'), boardFor(cpu)];
  return buildDriver(name, {
    CMAKE_SYSTEM_NAME: 'Generic',
    CMAKE_C_COMPILER: compiler,
    CMAKE_TRY_COMPILE_TARGET_TYPE: 'STATIC_LIBRARY',
    CMAKE_C_FLAGS: `-mcpu=${cpu} -mthumb ${floats} -Wall -Wextra -Werror -fstack-usage`,
    CMAKE_EXE_LINKER_FLAGS: `-nostartfiles -Wl,--defsym=FLASH_START=${flash},--defsym=RAM_START=${ram} -T${emulated}/image.ld`,
    EXTRA_SOURCES: `${emulated}/start.c`,
    ...settings,
  });
}

/** Returns the command of a driver that runs the back end which the variable BACKEND names. */
export const buildHostDriver = (compilerName, directoryName) =>
  build('test/c-api/consumer/driver.c', {
    compiler: compilerName,
    sources: hostSources(library).filter((file) => !file.includes('default_backend')),
    mainFlags: [
      '-Inative/include',
      `-I${driverFolder(directoryName)}`,
      'test/c-api/consumer/named-backend.c',
    ],
  });

export function startDriver(command, args = [], errors = 'inherit', functions = FUNCTIONS) {
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', errors] });
  const pipes = Duplex.from({ readable: child.stdout, writable: child.stdin });
  const channel = channelOver(pipes.on('error', () => {})); // `receive` reports it
  let greeting: Promise<Uint8Array>;
  const getMemory = async () => {
    greeting ??= channel.receive(8 * (2 + functions.length));
    const [address, width, ...entries] = new BigUint64Array((await greeting).buffer);
    const addressOf = (callee) => entries[functions.indexOf(callee)];
    return { misalignment: 1, address, pointerBytes: Number(width), addressOf };
  };
  const send = async (watched, name, values) => {
    const { block, words, copyBack } = layOut(values, await getMemory());
    const request = new BigUint64Array(12);
    request.set([...[functions.indexOf(name), block.length, watched].map(BigInt), ...words]);
    channel.send(Buffer.concat([new Uint8Array(request.buffer), block]));
    const reply = await channel.receive(4 + block.length);
    copyBack(reply.subarray(4));
    return new DataView(reply.buffer).getUint32(0, true);
  };
  const call = (name, ...values) => send(0, name, values);
  /** Calls, and gives what is left in the registers and in `watched` bytes of stack. */
  const watch = async (watched, name, ...values) => {
    const result = await send(watched, name, values);
    const registers = await channel.receive(REGISTER_BYTES);
    const residue = await channel.receive(watched);
    const deepest = residue.findIndex((byte) => byte !== PAINT);
    return { result, registers, residue, stack: deepest < 0 ? 0 : watched - deepest };
  };
  const backend = async () => {
    const name = Buffer.alloc(16);
    await call('copy_backend_name', name);
    return name.toString().replace(/\0+/, '');
  };
  return { call, watch, backend, getMemory, stop: () => child.kill('SIGKILL') };
}
