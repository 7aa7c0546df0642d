/** curve9767_verify_image and its streaming form. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Aligned } from '../../../native/firmware/emulated/arguments.ts';
import { bytes, INVALID_ARGUMENT, INVALID_SIGNATURE, OK, shake } from './c-api.ts';
import {
  buildImage,
  createPolicy,
  INVALID_IMAGE,
  OFFSETS,
  ROLLBACK,
  SIGNERS,
  signImage,
  VERIFIER_BYTES,
  WRONG_PRODUCT,
} from './images.ts';

const STORED = JSON.parse(readFileSync('test/vectors/image.json', 'utf8'));
const FILL = 0xa5;

/** Decodes a curve9767_image or a curve9767_image_info. A 32-bit target writes only 16 bytes. */
function decodeResult(result) {
  const memory = Buffer.from(result.buffer);
  const wordBytes = memory[31] === FILL ? 4 : 8;
  const [position, payloadLength, version, keyIndex] = [0, 1, 2, 3].map((index) =>
    memory.readUInt32LE(index * wordBytes),
  );
  return { position, payloadLength, version, keyIndex };
}

function replaceField(image, field, value) {
  const copy = Buffer.from(image);
  copy.writeUInt32LE(value, OFFSETS[field]);
  return copy;
}

/** `flipStep` is the distance between the bytes that the tests change. */
export function imageSuite(call, flipStep) {
  async function verifyChunks(slot, policy, chunkLength, slotLength = slot.length) {
    const [verifier, info] = [new Aligned(VERIFIER_BYTES).fill(FILL), new Aligned(32).fill(FILL)];
    expect(await call('curve9767_image_verifier_init', verifier, slotLength)).toBe(OK);
    const updateStatuses = [];
    for (let offset = 0; offset < slot.length; offset += chunkLength) {
      const chunk = slot.subarray(offset, offset + chunkLength);
      updateStatuses.push(
        await call('curve9767_image_verifier_update', verifier, chunk, chunk.length),
      );
    }
    const status = await call('curve9767_image_verifier_final', info, verifier, policy);
    return { status, updateStatuses, ...decodeResult(info) };
  }

  /** Runs both forms, requires them to agree, and returns the status or the fields. */
  async function verifyImage(slot, policy = createPolicy(), chunkLength = 100) {
    const result = new Aligned(32).fill(FILL);
    const status = await call('curve9767_verify_image', result, slot, slot.length, policy);
    const { position: _, ...fields } = decodeResult(result);
    const streamed = await verifyChunks(slot, policy, chunkLength);
    expect(streamed).toMatchObject({ status, ...fields });
    if (status === OK) return { payloadOffset: streamed.position, ...fields };
    expect([streamed.position, ...Object.values(decodeResult(result))]).toEqual([0, 0, 0, 0, 0]);
    return status;
  }

  describe('update images', () => {
    const image = buildImage();
    const expected = { payloadOffset: 256, payloadLength: 100, version: 7, keyIndex: 0 };

    test('the stored image verifies', async () => {
      const signers = [{ publicKey: bytes(STORED.publicKey) }];
      const policy = createPolicy({ signers, product: STORED.product });
      expect(await verifyImage(bytes(STORED.image), policy)).toEqual({
        ...expected,
        payloadLength: STORED.payload.length,
        version: STORED.version,
      });
    });

    test('payload points after the header, and the rest of the slot is ignored', async () => {
      const slot = Buffer.concat([image, Buffer.alloc(300, 0xff)]);
      expect(await verifyImage(slot)).toEqual(expected);
      const addresses = [];
      for (const headerLength of [128, 131]) {
        const result = new Aligned(32).fill(FILL);
        slot.set(buildImage({ headerLength }));
        await call('curve9767_verify_image', result, slot, slot.length, createPolicy());
        addresses.push(decodeResult(result).position);
      }
      expect(addresses[1] - addresses[0]).toBe(3);
    });

    test.each([
      [128, 1, 1],
      [131, 61, 127],
      [1024, 700, 4096],
    ])('accepts a header of %i and a payload of %i bytes, in chunks of %i', async (...lengths) => {
      const [headerLength, payloadLength, chunkLength] = lengths;
      const slot = buildImage({ headerLength, payload: shake('payload', payloadLength) });
      expect(await verifyImage(slot, createPolicy(), chunkLength)).toEqual({
        ...expected,
        payloadOffset: headerLength,
        payloadLength,
      });
    });

    test('any of four keys may sign, also after an erased key or one with the same ID', async () => {
      const sameId = Buffer.from(SIGNERS[3].publicKey).fill(1, 8);
      const signers = [{ publicKey: Buffer.alloc(32, 0xff) }, { publicKey: sameId }];
      const policy = createPolicy({ signers: [...signers, SIGNERS[2], SIGNERS[3]] });
      for (const keyIndex of [2, 3]) {
        const slot = buildImage({ signer: SIGNERS[keyIndex] });
        expect(await verifyImage(slot, policy)).toEqual({ ...expected, keyIndex });
      }
      expect(await verifyImage(image, policy)).toBe(INVALID_SIGNATURE);
    });

    test('a version below the minimum is a rollback only if the image is authentic', async () => {
      expect(await verifyImage(image, createPolicy({ minVersion: 7 }))).toEqual(expected);
      for (const minVersion of [8, 2 ** 32 - 1]) {
        expect(await verifyImage(image, createPolicy({ minVersion }))).toBe(ROLLBACK);
      }
      const forged = replaceField(image, 'version', 6);
      expect(await verifyImage(forged, createPolicy({ minVersion: 8 }))).toBe(INVALID_SIGNATURE);
    });

    const LONGEST = 'p'.repeat(32);
    test.each([
      ['sensor', 'senso'],
      ['sensor', 'sensor2'],
      ['sensor\0x', 'sensor'],
      [LONGEST, `${LONGEST}p`],
    ])('an image for %j is not for %j', async (product, other) => {
      const policy = createPolicy({ product: other, minVersion: 8 });
      expect(await verifyImage(buildImage({ product }), policy)).toBe(WRONG_PRODUCT);
    });

    test('a product name may fill its field', async () => {
      const options = { product: LONGEST };
      expect(await verifyImage(buildImage(options), createPolicy(options))).toEqual(expected);
    });

    test('a changed byte is rejected, in every field, the padding and the payload', async () => {
      for (let offset = 0; offset < image.length; offset += flipStep) {
        const changed = Buffer.from(image);
        changed[offset] ^= 1 << (offset % 8);
        expect(await verifyImage(changed), `offset ${offset}`).toBeOneOf(
          offset < OFFSETS.version ? [INVALID_IMAGE, INVALID_SIGNATURE] : [INVALID_SIGNATURE],
        );
      }
    });

    test('a truncated image, blank flash and an unknown format are invalid', async () => {
      for (const slot of [
        ...[0, 1, 127, 128, 255, 256, image.length - 1].map((length) => image.subarray(0, length)),
        ...[0, 0xff].map((fill) => Buffer.alloc(512, fill)),
        signImage(replaceField(image, 'payloadLength', 0).subarray(0, 256)),
        ...[0, 2, 0x101].map((format) => signImage(replaceField(image, 'format', format))),
      ]) {
        expect(await verifyImage(slot)).toBe(INVALID_IMAGE);
      }
    });

    test('a length that exceeds the slot or wraps is invalid, even with a signature', async () => {
      const extremes = [2 ** 31 - 1, 2 ** 31, 2 ** 32 - 256, 2 ** 32 - 100, 2 ** 32 - 1];
      const slots = [
        ...[0, 127, 257, ...extremes].map((value) => replaceField(image, 'headerLength', value)),
        ...[101, ...extremes].map((value) => replaceField(image, 'payloadLength', value)),
        // The sum of the two lengths is the slot's length, modulo 2^32.
        replaceField(replaceField(image, 'headerLength', 357), 'payloadLength', 2 ** 32 - 1),
      ];
      for (const slot of slots) expect(await verifyImage(signImage(slot))).toBe(INVALID_IMAGE);
    });

    test('a stream fails at an invalid header or past the slot, and stays failed', async () => {
      const policy = createPolicy();
      expect(await verifyChunks(image, policy, 100, image.length - 1)).toMatchObject({
        updateStatuses: [OK, INVALID_IMAGE, INVALID_IMAGE, INVALID_IMAGE],
        status: INVALID_IMAGE,
      });
      const padded = Buffer.concat([image, Buffer.alloc(45)]);
      expect(await verifyChunks(padded, policy, 200, 400)).toMatchObject({
        updateStatuses: [OK, OK, INVALID_IMAGE],
        status: INVALID_IMAGE,
      });
      expect(await verifyChunks(image.subarray(0, -1), policy, 200, 400)).toMatchObject({
        updateStatuses: [OK, OK],
        status: INVALID_IMAGE,
      });
    });

    test('a policy needs 1 to 4 keys and a product', async () => {
      const [keys, , product] = createPolicy({ signers: SIGNERS });
      for (const policy of [
        [keys, 0, product, 0],
        [keys, 5, product, 0],
        [null, 1, product, 0],
        [keys, 1, null, 0],
        null,
      ]) {
        expect(await verifyImage(image, policy)).toBe(INVALID_ARGUMENT);
      }
    });
  });
}
