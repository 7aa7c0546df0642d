/** The firmware on an emulated board, as the stream that a serial port would be. */
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { buildLibrary, inRepository, linkImage } from '../../native/firmware/toolchain.ts';
import { Hardware } from './hardware.ts';

const STEPS_AT_A_TIME = 20_000;

export const BOARD_SOURCES: readonly string[] = ['board', 'counter', 'generator'].map((name) =>
  inRepository(`examples/device/firmware/${name}.c`),
);

/** `program` is a C file, from the root, that uses firmware/board.h. `extra` has more compiler inputs. */
export function buildFirmware(
  directory: string,
  program: string,
  extra: readonly string[] = [],
): Uint8Array {
  const inputs = [inRepository(program), ...extra, ...BOARD_SOURCES, buildLibrary(directory)];
  return linkImage(join(directory, 'device.elf'), { inputs }).bytes;
}

/** The stream ends when the firmware stops. Its reason is then in `log`. */
export class Board extends Duplex {
  readonly #hardware: Hardware;

  /** The device holds `secret`, and trusts the public key `gateway`. */
  constructor(firmware: Uint8Array, secret: Uint8Array, gateway: Uint8Array) {
    super();
    this.#hardware = new Hardware(firmware, { secret, gateway });
    this.#hardware.onByte = (byte) => this.push(Uint8Array.of(byte));
    setImmediate(() => this.#run());
  }

  get log(): string {
    return this.#hardware.log;
  }

  override _read(): void {}

  override _write(bytes: Uint8Array, _: string, done: () => void): void {
    this.#hardware.incoming.push(...bytes);
    done();
  }

  #run(): void {
    if (this.destroyed) return;
    const hardware = this.#hardware;
    for (let i = 0; i < STEPS_AT_A_TIME && !hardware.isHalted; i++) hardware.step();
    if (hardware.isHalted) this.push(null);
    else setImmediate(() => this.#run());
  }
}
