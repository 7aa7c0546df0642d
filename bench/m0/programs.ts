/** Links and runs two whole programs, a bootloader and an application, and checks their results. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { ecdh, schnorr } from 'curve9767';
import { hpke } from 'curve9767/hpke';
import { image } from 'curve9767/image';
import { Caller, type Outcome } from '../../native/firmware/emulated/caller.ts';
import { inRepository, linkImage, RP2040_FLASH } from '../../native/firmware/toolchain.ts';

/** Flash includes the vector table, `main` and its keys. */
export type ProgramFigures = Record<'flash' | 'cycles' | 'stack', number>;

const IMAGE_BYTES = 16_384;
const HEADER_BYTES = 256;
const SLOT_OFFSET = 0x20000;
/** Above the stack and the arguments of a `Caller`. */
const RAM_START = 0x20010000;

export const createSample = (label: string, outputLength = 32): Uint8Array =>
  createHash('shake256', { outputLength }).update(label).digest();

/** Links bench/m0/programs/`name`.c, and loads it on the emulated chip. */
function loadProgram(directory: string, name: string, library: string) {
  const { bytes, symbols, elf } = linkImage(join(directory, `${name}.elf`), {
    inputs: [
      inRepository(`bench/m0/programs/${name}.c`),
      library,
      `-Wl,--defsym=slot=${RP2040_FLASH + SLOT_OFFSET}`,
    ],
    board: { flash: RP2040_FLASH, ram: RAM_START },
  });
  const caller = new Caller({ bytes, symbols, elf });
  const { flash, sram } = caller.chip.mcu;
  return {
    flashBytes: bytes.length,
    /** Returns the chip's memory from `symbol` on. */
    getMemory(symbol: string): Uint8Array {
      const address = symbols.get(symbol) as number;
      return address < RAM_START
        ? flash.subarray(address - RP2040_FLASH)
        : sram.subarray(address - 0x20000000);
    },
    runMain(): Outcome {
      const outcome = caller.call('main');
      if (outcome.result) throw new Error(`${name} failed with status ${outcome.result}.`);
      return outcome;
    },
  };
}

/** The cycles are a mean over `imageCount` images of 16 KiB, header included. */
export function measureBootloader(
  directory: string,
  library: string,
  imageCount: number,
): ProgramFigures {
  const program = loadProgram(directory, 'bootloader', library);
  const outcomes = Array.from({ length: imageCount }, (_, index) => {
    const { publicKey, secretKey } = schnorr.keygen(createSample(`release ${index}`));
    const payload = createSample(`payload ${index}`, IMAGE_BYTES - HEADER_BYTES);
    program.getMemory('release_keys').set(publicKey);
    program
      .getMemory('slot')
      .set(image.sign(payload, secretKey, { product: 'sensor', version: 1 }));
    return program.runMain();
  });
  return {
    flash: program.flashBytes,
    cycles: Math.round(outcomes.reduce((sum, { cycles }) => sum + cycles, 0) / imageCount),
    stack: Math.max(...outcomes.map(({ stack }) => stack)),
  };
}

/** Seals 32 bytes to a key that is not prepared. */
export function measureApplication(directory: string, library: string): ProgramFigures {
  const program = loadProgram(directory, 'application', library);
  const { publicKey, secretKey } = ecdh.keygen(createSample('server'));
  const [psk, reading] = [createSample('psk'), createSample('reading')];
  program.getMemory('server_key').set(publicKey);
  program.getMemory('psk').set(psk);
  program.getMemory('random_bytes').set(createSample('random'));
  program.getMemory('message').set(reading);
  const { cycles, stack } = program.runMain();
  const sealed = program.getMemory('message').slice(0, 80);
  const opened = hpke(ecdh).open(sealed, secretKey, { psk, pskId: Buffer.from('sensor') });
  if (Buffer.compare(opened, reading)) throw new Error('application sealed the wrong plaintext.');
  return { flash: program.flashBytes, cycles, stack };
}
