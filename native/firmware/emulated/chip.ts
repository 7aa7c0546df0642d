/** An RP2040 in rp2040js, as strict about alignment as the hardware, and as exact about cycles. */
import { RP2040 } from 'rp2040js';
import { RP2040_FLASH } from '../toolchain.ts';

const PUSH_WITH_LR = 0xb5;
const POP_WITH_PC = 0xbd;
const SRAM_ADDRESS = 0x20000000;
/** A test runner turns each use of an import into a call, which would slow every instruction. */
const FLASH_ADDRESS = RP2040_FLASH;

export class Chip {
  readonly mcu = new RP2040();
  /** With no flash wait states, and the one-cycle multiplier. */
  cycles = 0;
  /** A hash of every address fetched, read or written, in order. */
  trace = 0;

  constructor(flash: Uint8Array) {
    const { mcu } = this;
    const fault = (_: string, message: string): never => {
      throw new Error(`${message}, near 0x${mcu.core.PC.toString(16)}`);
    };
    mcu.logger = { debug() {}, info() {}, warn: fault, error: fault };
    mcu.flash.set(flash);
    const recordAccess = (address: number, size: number): number => {
      if (address & (size - 1)) fault('', `Unaligned access to 0x${address.toString(16)}`);
      const mixed = Math.imul(this.trace ^ address, 0x9e3779b1);
      this.trace = mixed ^ (mixed >>> 15);
      return address >>> 0;
    };
    // A function for each access keeps its call monomorphic.
    const { core, sram, sramView } = mcu;
    core.readUint8 = (address) => mcu.readUint8(recordAccess(address, 1));
    core.readUint16 = (address) => mcu.readUint16(recordAccess(address, 2));
    core.readUint32 = (address) => mcu.readUint32(recordAccess(address, 4));
    core.writeUint8 = (address, value) => mcu.writeUint8(recordAccess(address, 1), value);
    core.writeUint16 = (address, value) => mcu.writeUint16(recordAccess(address, 2), value);
    core.writeUint32 = (address, value) => {
      // rp2040js would first look the address up among its peripherals.
      const offset = recordAccess(address, 4) - SRAM_ADDRESS;
      if (offset >= 0 && offset < sram.length) sramView.setUint32(offset, value, true);
      else mcu.writeUint32(address, value);
    };
  }

  /** Starts from the vector table. */
  reset(): void {
    this.mcu.core.VTOR = FLASH_ADDRESS;
    this.mcu.core.reset();
  }

  /** Runs one instruction. rp2040js leaves out the cycle that lr or pc takes in a register list. */
  step(): void {
    const { core, flash } = this.mcu;
    const opcode = flash[core.PC - FLASH_ADDRESS + 1];
    this.cycles += core.executeInstruction();
    if (opcode === PUSH_WITH_LR || opcode === POP_WITH_PC) this.cycles++;
  }
}
