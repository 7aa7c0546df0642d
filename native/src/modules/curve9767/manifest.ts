/** Curve9767: keys, ECDH, Schnorr signatures, the group, and the SHA-3 that they use. */

import { constants as shared } from '../../../gen/layout.ts';
import {
  ANY_LENGTH,
  asPublic,
  type Module,
  type Operation,
  type Value,
} from '../../../gen/manifest.ts';
import { Q15_PRESERVING_PASSES } from '../../simd/wasm-passes.ts';
import { shake } from '../../symmetric/shake.ts';
import { getKnownAnswers } from './known-answers.ts';

const directory = 'native/src/modules/curve9767';

const COMB_BYTES = 32 * 80;
/** The number of combs in each size of table. Hosts use the large one. */
const [SMALL_COMBS, MEDIUM_COMBS, LARGE_COMBS] = [1, 3, 7];

const constants = {
  KEY_BYTES: 96,
  STORED_POINT_BYTES: 64,
  SPONGE_BYTES: 208,
  TABLE_BYTES: LARGE_COMBS * COMB_BYTES,
  SMALL_COMBS,
  MEDIUM_COMBS,
  LARGE_COMBS,
  // Options
  IMPLICIT_REJECTION: 1,
  ALLOW_ZERO: 1,
  SUBTRACT: 1,
  ENCODED: 1,
  HEDGED: 0x100,
} as const;

const key: Value = {
  kind: 'key',
  bytes: constants.KEY_BYTES,
  public: 32,
  fields: { publicKey: [64, 32] },
};
const scalar = { kind: 'scalar', bytes: 32 };
const point = { kind: 'point', bytes: constants.STORED_POINT_BYTES };
const encoding = { kind: 'encoding', bytes: 32 };
const state = { kind: 'sponge', bytes: constants.SPONGE_BYTES, public: 8 };
const digest = { kind: 'digest', bytes: 64 };
const table = { kind: 'table', bytes: constants.TABLE_BYTES };
const publicKey = asPublic({ kind: 'publicKey', bytes: 32 });
const signature = asPublic({ kind: 'signature', bytes: 64 });
const signatureItem = { signature, publicKey, digest: asPublic(digest) };
const keys = { secretKey: key, peer: publicKey };
/** A `curve9767_prepared_key` of curve9767.h, padded with zeros to the size of the largest. */
const preparedKey = asPublic({
  kind: 'prepared',
  bytes: 52 + constants.TABLE_BYTES,
  fields: {
    header: [0, 4],
    checksum: [4, 16],
    smallTables: [52, SMALL_COMBS * COMB_BYTES],
    mediumTables: [52, MEDIUM_COMBS * COMB_BYTES],
    largeTables: [52, LARGE_COMBS * COMB_BYTES],
  },
});
const tag = asPublic({ kind: 'tag', bytes: 256 });
const none = asPublic(0);
const bytes = ANY_LENGTH;

/** The stack for that many field elements, plus sponges, scalars and spilled registers. */
const getStackSize = (elementCount: number | string): string =>
  `(${elementCount}) * sizeof(fe) + 2560 + 512 * WAYS`;
const [SHALLOW, ROOTS, MAP] = [getStackSize(1), getStackSize(36), getStackSize(52)];
/** These two depend on the kernel: see comb.h and multiply.h in group/curve9767. */
const [COMB, WINDOW] = [getStackSize('COMB_STACK'), getStackSize('WINDOW_STACK')];

const lanes = 'BREAK_EVEN';
const SHA3_256 = 8;
const oneFlag = { flags: [0, 1] };
/** The flags of a signature are the number of its hash, plus HEDGED if it has entropy. */
const signFlags = { flags: [SHA3_256, SHA3_256 | constants.HEDGED] };
const verifyFlags = { flags: [SHA3_256] };
const tagLength = [0, 20];

// biome-ignore format: one line for each operation
const operations: Record<string, Operation> = {
  keygen: { data: { secret: bytes }, output: key, stack: COMB, firmwareStack: 1648, lanes },
  expandSeed: { data: { seed: bytes }, output: 64, stack: SHALLOW, firmwareStack: 864 },
  ecdh: { inputs: { secretKey: key, peer: encoding }, option: oneFlag, output: bytes, stack: WINDOW, firmwareStack: 1936, lanes },
  derive: { inputs: keys, data: { info: bytes }, output: bytes, stack: WINDOW, firmwareStack: 1952, lanes },
  startDeriving: { inputs: keys, option: { length: [32] }, output: state, stack: WINDOW },
  ecdhPrepared: { inputs: keys, data: { table: asPublic(table) }, output: bytes, stack: COMB, firmwareStack: 1648, lanes },
  derivePrepared: { inputs: keys, data: { table: asPublic(table), info: bytes }, output: bytes, stack: COMB, firmwareStack: 1664, lanes },
  sign: { inputs: { secretKey: key, digest }, data: { entropy: bytes }, option: signFlags, output: asPublic(64), stack: COMB, firmwareStack: 1760, lanes },
  signMessage: { inputs: { secretKey: key }, data: { entropy: bytes, message: bytes }, option: signFlags, output: asPublic(64), stack: `${COMB} + 512` },
  verify: { inputs: signatureItem, option: verifyFlags, output: none, firmwareStack: 0, lanes: 'BREAK_EVEN_VERIFYING' },
  verifyMany: { inputs: signatureItem, option: verifyFlags, output: none, takesAllItems: true },
  verifyPrepared: { inputs: signatureItem, data: { table: asPublic(table) }, option: verifyFlags, output: none },
  checkPublicKey: { inputs: { publicKey }, output: none, firmwareStack: 0 },
  sha3: { data: { message: bytes }, output: 32, stack: SHALLOW, firmwareStack: 720, lanes },
  shake: { ...shake, stack: SHALLOW },
  absorb: { inputs: { state }, data: { message: bytes }, output: state, stack: SHALLOW, firmwareStack: 736 },
  squeeze: { inputs: { state }, option: { padding: [shared.PAD_SHA3, shared.PAD_SHAKE] }, output: shake.output, stack: SHALLOW, firmwareStack: 768 },
  hashToCurve: { inputs: { tag }, data: { message: bytes }, option: { tagLength }, output: point, stack: MAP, firmwareStack: 1504 },
  hashToScalar: { inputs: { tag }, data: { message: bytes }, option: { tagLength }, output: scalar, stack: SHALLOW, firmwareStack: 848 },
  decodePoint: { inputs: { encoding }, option: oneFlag, output: point, stack: ROOTS, firmwareStack: 864 },
  encodePoint: { inputs: { point }, output: encoding, stack: ROOTS, firmwareStack: 624 },
  addPoints: { inputs: { left: point, right: point }, option: oneFlag, output: point, stack: ROOTS, firmwareStack: 864 },
  multiply: { inputs: { point, scalar }, output: point, stack: WINDOW, firmwareStack: 1952, lanes },
  multiplyFixed: { inputs: { scalar }, data: { table }, output: point, stack: COMB, firmwareStack: 1632, lanes },
  multiplyEncoded: { inputs: { encoding, scalar }, output: encoding, stack: WINDOW, lanes },
  commit: { inputs: { secret: scalar }, output: encoding, stack: COMB, lanes },
  precompute: { inputs: { point }, output: table, stack: getStackSize(190), firmwareStack: 1072 },
  msm: { inputs: { point, scalar }, output: point, lanes, isSum: true },
  msmVartime: { inputs: { point: asPublic(point), scalar: asPublic(scalar) }, option: oneFlag, output: asPublic(point), isSum: true },
  equal: { inputs: { left: point, right: point }, output: 0, stack: SHALLOW },
  addScalars: { inputs: { left: scalar, right: scalar }, option: oneFlag, output: scalar, stack: SHALLOW, firmwareStack: 208 },
  multiplyScalars: { inputs: { left: scalar, right: scalar }, output: scalar, stack: SHALLOW, firmwareStack: 240 },
  invertScalar: { inputs: { scalar }, output: scalar, stack: SHALLOW, firmwareStack: 896 },
  reduceScalar: { data: { bytes }, output: scalar, stack: SHALLOW, firmwareStack: 384 },
  prepareForC: { inputs: { publicKey }, option: { combCount: [SMALL_COMBS, MEDIUM_COMBS, LARGE_COMBS] }, output: preparedKey },
};

const unit = (name: string): string => `${directory}/units/${name}.c`;

/** For the sums of very many terms. */
const MAY_GROW = ['-sALLOW_MEMORY_GROWTH', '-sMAXIMUM_MEMORY=32MB'];

const curve9767: Module = {
  name: 'curve9767',
  directory,
  addon: 'curve9767',
  constants,
  operations,
  stack: getStackSize(360),
  getKnownAnswers: () => getKnownAnswers(SHA3_256),
  backends: {
    avx512: {
      architecture: 'x86-64',
      requiredFeatures: 'NEEDS_AVX512',
      single: 'avx512',
      lanes: 'avx512_lanes',
    },
    avx2: {
      architecture: 'x86-64',
      requiredFeatures: 'NEEDS_AVX2',
      single: 'avx2',
      lanes: 'avx2_lanes',
    },
    neon: { architecture: 'arm64', single: 'simd128', lanes: 'simd128_lanes' },
    'wasm-simd': { architecture: 'wasm-simd', single: 'simd128', lanes: 'simd128_lanes' },
    portable: { single: 'portable' },
  },
  sources: [
    ...['avx2', 'avx512', 'simd128'].flatMap((name) => [unit(name), unit(`${name}_lanes`)]),
    ...['avx2_x4', 'avx512_x4', 'portable'].map(unit),
    'native/src/group/curve9767/generated/base_table.c',
    ...['avx2', 'avx512'].map((name) => `native/asm/x86_64/${name}_lanes_kernel.S`),
  ],
  wasm: {
    selfTest: `${directory}/probe.h`,
    reference: unit('portable'),
    simd: {
      name: 'wasm-simd',
      flags: ['-Oz', '-msimd128', ...MAY_GROW, Q15_PRESERVING_PASSES],
      testedUnits: [unit('simd128'), unit('simd128_lanes')],
    },
    // For engines without SIMD, which may lack other later additions too.
    plain: {
      name: 'wasm-scalar',
      flags: ['-Oz', '-DSMALL_DOWNLOAD=1', '-mno-nontrapping-fptoint', ...MAY_GROW],
      testedUnits: [unit('portable')],
    },
  },
  library: {
    host: ['bytes', 'group', 'key_exchange', 'keys', 'migrate', 'signatures'].map(
      (name) => `${directory}/public/${name}.c`,
    ),
    firmware: [
      `${directory}/firmware.c`,
      ...['compact', 'field', 'keccak', 'support'].map((name) => `native/asm/armv6m/${name}.S`),
      'native/asm/armv7em/field_dsp.S',
    ],
  },
  samples: 'test/support/native/samples/curve9767.h',
};

export default [curve9767];
