/** SHA-256, at once and incrementally, with HMAC and HKDF. */
import { ANY_LENGTH, type Module } from '../../../gen/manifest.ts';
import { backendsOver, SHA256_INSTRUCTIONS, THUMB_KERNELS } from '../../symmetric/family.ts';
import { computeSha256, SHORT_TEXT } from '../../symmetric/known-answers.ts';

const directory = 'native/src/modules/sha256';
const unit = `${directory}/portable.c`;

const constants = { HASHER_BYTES: 104, MAX_HKDF_BYTES: 255 * 32 } as const;
/** It ends with the count of bytes so far. Zeros are a new one. */
const state = { kind: 'hasher', bytes: constants.HASHER_BYTES, public: 8 };

const { 'wasm-simd': _, ...backends } = backendsOver(() => ({ single: 'portable' }));

const sha256: Module = {
  name: 'sha256',
  directory,
  addon: 'curve9767',
  constants,
  operations: {
    digest: { data: { message: ANY_LENGTH }, output: 32, firmwareStack: 528 },
    absorb: { inputs: { state }, data: { message: ANY_LENGTH }, output: state, firmwareStack: 512 },
    finish: { inputs: { state }, output: 32, firmwareStack: 496 },
    hmac: {
      data: { key: ANY_LENGTH, message: ANY_LENGTH },
      output: 32,
      stack: 2048,
      firmwareStack: 800,
    },
    // HKDF-Expand. HKDF-Extract is `hmac`, with the salt as its key.
    expand: {
      inputs: { pseudorandomKey: 32 },
      data: { info: { bytes: ANY_LENGTH, isReadTwice: true } },
      output: ANY_LENGTH,
      stack: 2048,
      firmwareStack: 832,
    },
  },
  isSingleOnly: true,
  stack: 1536,
  getKnownAnswers: () => [
    { operation: 'digest', items: [{ data: [SHORT_TEXT], output: computeSha256(SHORT_TEXT) }] },
  ],
  backends,
  sources: [unit, SHA256_INSTRUCTIONS],
  wasm: {
    selfTest: 'native/src/symmetric/probe.h',
    reference: unit,
    plain: { name: 'wasm-sha256', flags: ['-Os', '-mno-nontrapping-fptoint'], testedUnits: [unit] },
  },
  library: {
    host: ['public', 'image', 'rng'].map((name) => `${directory}/${name}.c`),
    firmware: [`${directory}/firmware.c`, THUMB_KERNELS, 'native/asm/armv6m/support.S'],
  },
};

export default [sha256];
