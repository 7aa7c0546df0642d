/** The emulated device, with the servers that update it and open its readings. */
import { randomBytes } from 'node:crypto';
import { ecdh } from 'curve9767';
import { hpke } from 'curve9767/hpke';
import { RP2040_FLASH } from '../../native/firmware/toolchain.ts';
import { FLASH_PAGE_BYTES, Hardware } from '../device/hardware.ts';
import { FLASH_BYTES, SLOT_OFFSET, STORAGE_OFFSET } from './build.ts';

/** These values are those of bootloader.c and application.c. */
const RESULT = 0x80;
const REQUEST_PAGE_COUNT = 0xff;
const SEALED_READING_BYTES = 64;
/** By `curve9767_status`. */
const RESULT_NAMES: Readonly<Record<number, string>> = {
  0: 'accepted',
  5: 'invalid signature',
  11: 'invalid image',
  12: 'wrong product',
  13: 'version rollback',
};
const MAX_STEP_COUNT = 50_000_000;

export interface Reading {
  readonly bootCount: number;
  readonly index: number;
  readonly version: number;
  readonly celsius: number;
}

export class Device {
  readonly hardware: Hardware;
  readonly #server = ecdh.keygen();
  readonly #psk = randomBytes(32);
  /** The bytes that the firmware has sent, and that no method has consumed. */
  readonly #received: number[] = [];
  #isPowered = true;

  /** As the device leaves the factory, with an empty slot. */
  constructor(bootloader: Uint8Array) {
    this.hardware = new Hardware(bootloader, {
      secret: this.#psk,
      gateway: this.#server.publicKey,
      storageOffset: STORAGE_OFFSET,
    });
    this.hardware.onByte = (byte) => this.#received.push(byte);
  }

  /** A view of all the flash that the device has. */
  get flash(): Uint8Array {
    return this.hardware.chip.mcu.flash.subarray(0, FLASH_BYTES);
  }

  /** Returns true if the core is executing code outside the bootloader. */
  get isInApplication(): boolean {
    return this.hardware.chip.mcu.core.PC >= RP2040_FLASH + SLOT_OFFSET;
  }

  /** Stops the core after the current instruction. */
  cutPower(): void {
    this.#isPowered = false;
  }

  /** Resets the device, and runs it until it starts the application or requests an update. */
  boot({ isButtonPressed = false } = {}): 'application' | 'bootloader' {
    this.hardware.reset({ isButtonPressed });
    this.#received.length = 0;
    this.#isPowered = true;
    return this.resume();
  }

  /** Runs the bootloader until it starts the application or requests an update. */
  resume(): 'application' | 'bootloader' {
    this.#runUntil(() => this.isInApplication || this.#received.length > 0);
    return this.isInApplication ? 'application' : 'bootloader';
  }

  /**
   * Answers the bootloader's requests, and returns its result. `secondPassImage` lets a test send
   * other bytes after the first pass.
   */
  sendUpdate(image: Uint8Array, secondPassImage = image): string {
    const pageCount = Math.ceil(image.length / FLASH_PAGE_BYTES);
    for (let sentCount = 0; ;) {
      const [request] = this.#receiveBytes(1);
      if (request === undefined) return 'power cut';
      if (request === REQUEST_PAGE_COUNT) {
        this.hardware.incoming.push(Math.min(pageCount, 0xff));
      } else if (request >= RESULT) {
        return RESULT_NAMES[request - RESULT] ?? `status ${request - RESULT}`;
      } else {
        const source = sentCount++ < pageCount ? image : secondPassImage;
        const page = new Uint8Array(FLASH_PAGE_BYTES).fill(0xff);
        page.set(source.subarray(request * FLASH_PAGE_BYTES, (request + 1) * FLASH_PAGE_BYTES));
        this.hardware.incoming.push(...page);
      }
    }
  }

  receiveSealedReading(): Uint8Array {
    return this.#receiveBytes(SEALED_READING_BYTES);
  }

  receiveReading(): Reading {
    const options = { info: 'example reading v2', psk: this.#psk, pskId: 'sensor' };
    const opened = hpke(ecdh).open(this.receiveSealedReading(), this.#server.secretKey, options);
    const fields = new DataView(opened.buffer);
    return {
      bootCount: fields.getUint32(0, true),
      index: fields.getUint32(4, true),
      version: fields.getUint32(8, true),
      celsius: fields.getInt32(12, true) / 1000,
    };
  }

  /** Returns fewer than `length` bytes only after a power cut. */
  #receiveBytes(length: number): Uint8Array {
    this.#runUntil(() => this.#received.length >= length);
    return Uint8Array.from(this.#received.splice(0, length));
  }

  #runUntil(isDone: () => boolean): void {
    const { hardware } = this;
    for (let stepCount = 0; this.#isPowered && !isDone(); stepCount++) {
      if (hardware.isHalted) throw new Error(`The device stopped: ${hardware.log.trim()}`);
      if (stepCount === MAX_STEP_COUNT) throw new Error('The device does not respond');
      hardware.step();
    }
  }
}
