/** examples/lifecycle: updates, rejections and power cuts on a device with 32 KB of flash. */
import { schnorr } from 'curve9767';
import { image } from 'curve9767/image';
import { beforeAll, expect, test } from 'vitest';
import { FLASH_PAGE_BYTES } from '../../examples/device/hardware.ts';
import {
  createBuilder,
  FLASH_BYTES,
  SLOT_BYTES,
  SLOT_OFFSET,
  STORAGE_OFFSET,
} from '../../examples/lifecycle/build.ts';
import { Device } from '../../examples/lifecycle/device.ts';
import { compiler } from '../../native/firmware/toolchain.ts';
import { describeWith } from '../support/needs.ts';
import { output, ROOT } from '../support/project.ts';
import { hex, shake } from './support/c-api.ts';

const BOOT_COUNT_OFFSET = STORAGE_OFFSET + FLASH_PAGE_BYTES;
const MIN_VERSION_OFFSET = STORAGE_OFFSET + 3 * FLASH_PAGE_BYTES;
const RECORD_COUNT = (2 * FLASH_PAGE_BYTES) / 8;
const { secretKey, publicKey } = schnorr.keygen(shake('release'));
const signImage = (payload, version) =>
  image.sign(payload, secretKey, { product: 'thermometer', version });

const getCounterWords = (flash, offset) =>
  new Int32Array(flash.buffer, flash.byteOffset + offset, 2 * RECORD_COUNT);

/** As counter.c defines it. */
function readCounter(flash, offset) {
  const words = getCounterWords(flash, offset);
  return Math.max(0, ...words.filter((word, i) => i % 2 === 0 && word === ~words[i + 1]));
}

/** Fills both pages, the first with `value`, so that the next write must erase the second. */
function fillCounter(flash, offset, value) {
  const words = getCounterWords(flash, offset);
  for (let i = 0; i < RECORD_COUNT; i++) {
    const record = i < RECORD_COUNT / 2 ? value : value - 1;
    words.set([record, ~record], 2 * i);
  }
}

/** An interrupted operation changes only some of the bits that it would have changed. */
function applyPartialWrite(flash, { offset, bytes }, seed) {
  const mask = shake(seed, bytes.length);
  for (const [i, byte] of bytes.entries())
    flash[offset + i] ^= (flash[offset + i] ^ byte) & mask[i];
}

describeWith({ 'gcc-arm-none-eabi': compiler }, 'the example device with 32 KB of flash', () => {
  let bootloader: Uint8Array;
  let images: Record<number, Uint8Array>;
  beforeAll(() => {
    const builder = createBuilder('.cache/m0/lifecycle-test');
    bootloader = builder.buildBootloader([publicKey]);
    images = Object.fromEntries([4, 5].map((v) => [v, signImage(builder.buildApplication(v), v)]));
  });

  function createDevice(version) {
    const device = new Device(bootloader);
    device.flash.set(images[version], SLOT_OFFSET);
    return device;
  }

  test('one command takes it through its updates', async () => {
    const lines = (await output(ROOT, ['npm', 'run', '--silent', 'lifecycle'])).trimEnd();
    expect(lines.replaceAll(/2\d\.\d °C/g, 'T').split('\n')).toEqual([
      expect.stringMatching(/in 32768 bytes$/),
      'Version 1: accepted',
      '  Boot 1: version 1 seals T',
      'Version 2: power cut',
      '  Boot: no valid image, waiting for an update',
      'Version 2 again: accepted',
      '  Boot 2: version 2 seals T',
      'A forged image: invalid signature',
      'An older image: version rollback',
      "Another product's image: wrong product",
      '  Boot 3: version 2 seals T',
    ]);
  });

  test('a power cut during or after any flash write starts only a whole, signed image', () => {
    const device = createDevice(4);
    const { flash, hardware } = device;
    fillCounter(flash, MIN_VERSION_OFFSET, 4);
    fillCounter(flash, BOOT_COUNT_OFFSET, 9);
    const state = flash.slice();
    const writes = [];
    hardware.flashController.onWrite = (write) => writes.push(write) > 0;
    device.boot({ isButtonPressed: true });
    expect([device.sendUpdate(images[5]), device.resume()]).toEqual(['accepted', 'application']);
    expect(device.receiveReading()).toMatchObject({ bootCount: 10, index: 0, version: 5 });
    hardware.flashController.onWrite = () => true;
    expect(writes.length).toBeGreaterThan(images[5].length / 4);
    const isWritable = ({ offset }) =>
      (offset >= SLOT_OFFSET && offset < STORAGE_OFFSET) ||
      (offset >= BOOT_COUNT_OFFSET && offset < FLASH_BYTES);
    expect(writes.filter((write) => !isWritable(write))).toEqual([]);

    const outcomes = new Set();
    function checkBoot(label) {
      expect(readCounter(flash, MIN_VERSION_OFFSET), label).toBeOneOf([4, 5]);
      expect(readCounter(flash, BOOT_COUNT_OFFSET), label).toBeOneOf([9, 10]);
      if (device.boot() === 'bootloader') return outcomes.add('bootloader');
      const version = readCounter(flash, MIN_VERSION_OFFSET);
      const slot = flash.subarray(SLOT_OFFSET, SLOT_OFFSET + images[version].length);
      expect(Buffer.compare(slot, images[version]), label).toBe(0);
      outcomes.add(version);
    }
    for (const [index, write] of writes.entries()) {
      flash.set(state);
      checkBoot(`before write ${index}`);
      flash.set(state);
      applyPartialWrite(flash, write, `write ${index}`);
      checkBoot(`during write ${index}`);
      state.set(write.bytes, write.offset);
    }
    expect([...outcomes]).toEqual([4, 'bootloader', 5]);
  });

  test.each([
    ['a changed image', () => images[5].with(1000, images[5][1000] ^ 1)],
    ['an older image', () => images[4]],
  ])('%s in the second pass is never started', (_, getImage) => {
    const device = createDevice(5);
    device.boot({ isButtonPressed: true });
    device.sendUpdate(images[5], getImage());
    expect(device.resume()).toBe('bootloader');
  });

  test('an image that is larger than the slot changes no flash', () => {
    const device = new Device(bootloader);
    const before = hex(device.flash);
    device.boot();
    expect(device.sendUpdate(signImage(new Uint8Array(SLOT_BYTES - 255), 6))).toBe('invalid image');
    expect(hex(device.flash)).toBe(before);
  });

  test('with a stuck noise source, only the stored boot count makes boots differ', () => {
    const device = createDevice(5);
    const { flash, hardware } = device;
    hardware.noiseSource.readByte = () => 0;
    hardware.chip.mcu.adc.onADCRead = () => hardware.chip.mcu.adc.completeADCRead(887, false);
    const sealFirstReading = () => device.boot() && hex(device.receiveSealedReading());
    const initialState = flash.slice();
    const first = sealFirstReading();
    expect(sealFirstReading()).not.toBe(first);
    flash.set(initialState);
    expect(sealFirstReading()).toBe(first);

    hardware.flashController.onWrite = () => false;
    expect(sealFirstReading).toThrow('The device stopped: invalid state');
  });
});
