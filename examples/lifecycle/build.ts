/** The flash layout, and the two programs in it. */
import { join } from 'node:path';
import {
  buildLibrary,
  inRepository,
  linkImage,
  RP2040_FLASH,
} from '../../native/firmware/toolchain.ts';
import { BOARD_SOURCES } from '../device/board.ts';
import { STORAGE_BYTES } from '../device/hardware.ts';

export const FLASH_BYTES = 32 * 1024;
/** The bootloader precedes the slot, and the storage pages follow it. */
export const SLOT_OFFSET = 8 * 1024;
export const STORAGE_OFFSET = FLASH_BYTES - STORAGE_BYTES;
export const SLOT_BYTES = STORAGE_OFFSET - SLOT_OFFSET;
/** The default length of an image's header. */
export const HEADER_BYTES = 256;
const RAM_ADDRESS = 0x20000000;

export interface Builder {
  buildBootloader(releaseKeys: readonly Uint8Array[]): Uint8Array;
  buildApplication(version: number): Uint8Array;
}

/** Builds the compact library in `directory`. */
export function createBuilder(directory: string): Builder {
  const library = buildLibrary(directory, 'small', 'cortex-m0plus', 'compact');

  /** Links `name`.c for the flash from `offset` to `endOffset`. */
  function linkProgram(name: string, offset: number, endOffset: number, macro: string): Uint8Array {
    const macros = [
      `SLOT_ADDRESS=${RP2040_FLASH + SLOT_OFFSET}`,
      `SLOT_BYTES=${SLOT_BYTES}`,
      `STORAGE_ADDRESS=${RP2040_FLASH + STORAGE_OFFSET}`,
      macro,
    ];
    const sources = [inRepository(`examples/lifecycle/${name}.c`), ...BOARD_SOURCES];
    const { bytes } = linkImage(join(directory, `${name}.elf`), {
      inputs: [...macros.map((definition) => `-D${definition}`), ...sources, library],
      board: { flash: RP2040_FLASH + offset, ram: RAM_ADDRESS },
    });
    if (bytes.length <= endOffset - offset) return bytes;
    throw new Error(
      `The ${name} has ${bytes.length} bytes, but the limit is ${endOffset - offset}`,
    );
  }

  return {
    buildBootloader(releaseKeys) {
      const rows = releaseKeys.map((publicKey) => `{${publicKey.join()}}`);
      return linkProgram('bootloader', 0, SLOT_OFFSET, `RELEASE_KEYS=${rows.join()}`);
    },
    buildApplication: (version) =>
      linkProgram(
        'application',
        SLOT_OFFSET + HEADER_BYTES,
        STORAGE_OFFSET,
        `APPLICATION_VERSION=${version}`,
      ),
  };
}
