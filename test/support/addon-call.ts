/** Direct calls of the Curve9767 addon, without the library's queue. */
import { createHash } from 'node:crypto';
import {
  HEADER_BACKEND,
  HEADER_BYTES,
  HEADER_COUNT,
  HEADER_OPERATION,
  HEADER_OPTION,
  PAD_SHAKE,
  RECORD_ALIGNMENT,
} from '../../src/generated/constants.ts';
import { shake } from '../../src/generated/curve9767.ts';

const OUTPUT_BYTES = 256;

export function loadAddon(exports = {}, path = 'prebuilds/linux-x64/curve9767.node') {
  process.dlopen({ exports }, path);
  return exports;
}

/** Returns the arguments of `run` or `runAsync` for SHAKE256 of `data`. The last is the output. */
export function createShakeArguments(addon, data) {
  const header = new Uint32Array(new ArrayBuffer(HEADER_BYTES + RECORD_ALIGNMENT));
  header[HEADER_OPERATION] = shake.shape.id;
  header[HEADER_COUNT] = 1;
  header[HEADER_OPTION] = PAD_SHAKE;
  header[HEADER_BACKEND] = addon.backends.findIndex(
    ({ module, missing }) => module === 'curve9767' && !missing,
  );
  return [new Uint8Array(header.buffer), data, undefined, new Uint8Array(OUTPUT_BYTES)];
}

export const computeShake = (data) =>
  new Uint8Array(createHash('shake256', { outputLength: OUTPUT_BYTES }).update(data).digest());
