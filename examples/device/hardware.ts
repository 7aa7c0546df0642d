/** The emulated side of firmware/board.c: an RP2040 with a noise source and a flash controller. */
import { randomBytes, randomInt } from 'node:crypto';
import { BasePeripheral, type RP2040 } from 'rp2040js';
import { Chip } from '../../native/firmware/emulated/chip.ts';
import { RP2040_FLASH } from '../../native/firmware/toolchain.ts';

/** These values are those of firmware/board.c and firmware/board.h. */
export const FLASH_PAGE_BYTES = 256;
export const STORAGE_BYTES = 5 * FLASH_PAGE_BYTES;
const DEFAULT_STORAGE_OFFSET = 0x80000;
const PERIPHERAL_PAGES = { noiseSource: 0x40070, flashController: 0x40074 };
const FLASH_REGISTERS = { address: 0, program: 4, erase: 8 };
const UART_DATA = 0;
const RECEIVER_EMPTY = 0x10;
const RECEIVER_FULL = 0x40;
const PAD_INPUT_ENABLE = 0x40;

export interface Provisioning {
  readonly secret: Uint8Array;
  readonly gateway: Uint8Array;
  /** The offset in flash of board.h's `storage`. */
  readonly storageOffset?: number;
}

/** One erase or program operation: the bytes that flash holds at `offset` once it completes. */
export interface FlashWrite {
  readonly offset: number;
  readonly bytes: Uint8Array;
}

class NoiseSource extends BasePeripheral {
  readByte = (): number => randomInt(256);

  override readUint32(): number {
    return this.readByte();
  }
}

/** NOR flash: an erase sets every bit of a page, and programming a word only clears bits. */
class FlashController extends BasePeripheral {
  /** Runs before each operation. If it returns false, the operation has no effect. */
  onWrite: (write: FlashWrite) => boolean = () => true;
  #offset = 0;

  override writeUint32(register: number, value: number): void {
    if (register === FLASH_REGISTERS.address) {
      this.#offset = value - RP2040_FLASH;
      return;
    }
    const { flash } = this.rp2040;
    const offset = this.#offset;
    const bytes =
      register === FLASH_REGISTERS.erase
        ? new Uint8Array(FLASH_PAGE_BYTES).fill(0xff)
        : flash.slice(offset, offset + 4).map((byte, i) => byte & (value >>> (8 * i)));
    if (offset % bytes.length) throw new Error(`Unaligned flash write at offset ${offset}`);
    if (this.onWrite({ offset, bytes })) flash.set(bytes, offset);
  }
}

type Uart = RP2040['uart'][number];

export class Hardware {
  readonly chip: Chip;
  readonly noiseSource: NoiseSource;
  readonly flashController: FlashController;
  /** What the firmware has written to its console. */
  log = '';
  /** Bytes that the firmware has yet to receive on its link. */
  readonly incoming: number[] = [];
  /** Runs for each byte that the firmware sends on its link. */
  onByte: (byte: number) => void = () => {};
  readonly #link: Uart;

  /** Programs `firmware` and the device's keys, as the factory does. */
  constructor(firmware: Uint8Array, provisioning: Provisioning) {
    const { secret, gateway, storageOffset = DEFAULT_STORAGE_OFFSET } = provisioning;
    this.chip = new Chip(firmware);
    const { mcu } = this.chip;
    mcu.flash.set([...secret, ...gateway, ...randomBytes(32)], storageOffset);
    const [link, terminal] = mcu.uart as [Uart, Uart];
    this.#link = link;
    link.onByte = (byte) => this.onByte(byte);
    terminal.onByte = (byte) => {
      this.log += String.fromCharCode(byte);
    };
    this.noiseSource = new NoiseSource(mcu, 'noise source');
    this.flashController = new FlashController(mcu, 'flash controller');
    mcu.peripherals[PERIPHERAL_PAGES.noiseSource] = this.noiseSource;
    mcu.peripherals[PERIPHERAL_PAGES.flashController] = this.flashController;
    mcu.adc.onADCRead = () => mcu.adc.completeADCRead(randomInt(885, 890), false);
    this.reset();
  }

  /** Returns true once the firmware has stopped. */
  get isHalted(): boolean {
    return this.chip.mcu.core.waiting;
  }

  /** Power-cycles the board. Flash keeps its contents. */
  reset({ isButtonPressed = false } = {}): void {
    const { core, gpio, sram } = this.chip.mcu;
    const [button] = gpio as [RP2040['gpio'][number]];
    button.padValue |= PAD_INPUT_ENABLE;
    button.setInputValue(isButtonPressed);
    sram.fill(0);
    this.incoming.length = 0;
    while (!(this.#link.flags & RECEIVER_EMPTY)) this.#link.readUint32(UART_DATA);
    this.log = '';
    core.waiting = false;
    this.chip.reset();
  }

  /** Executes one instruction. */
  step(): void {
    if (this.incoming.length && !(this.#link.flags & RECEIVER_FULL)) {
      this.#link.feedByte(this.incoming.shift() as number);
    }
    this.chip.step();
  }
}
