/**
 * ML-KEM-768 (FIPS 203) and the combiner of the hybrid KEMs, as steps that know no curve: the caller
 * passes the curve's exchange in a transcript.
 */
import { asPublic, type Module, type Value } from '../../../gen/manifest.ts';
import { Q15_PRESERVING_PASSES } from '../../simd/wasm-passes.ts';
import { getKnownAnswers } from './known-answers.ts';
import { formatTwiddles } from './twiddles.ts';

const directory = 'native/src/modules/mlkem';

const constants = {
  /** A secret key, a public key and a shared secret of either curve. */
  CURVE_BYTES: 32,
  MLKEM_KEY_BYTES: 1184,
  MLKEM_CIPHERTEXT_BYTES: 1088,
  /** The vector s, and then the seed of the implicit rejection. */
  MLKEM_SECRET_BYTES: 1184,
  /** A `key_table` of native/src/lattice/pke.h. */
  TABLE_BYTES: 6176,
  SEEDS_BYTES: 128,
  TRANSCRIPT_BYTES: 128,
} as const;

const { CURVE_BYTES, MLKEM_KEY_BYTES, MLKEM_CIPHERTEXT_BYTES, MLKEM_SECRET_BYTES, TABLE_BYTES } =
  constants;
const PUBLIC_KEY_BYTES = MLKEM_KEY_BYTES + CURVE_BYTES;

/** The matrix seed is secret when `expandSeed` returns it, and public when `keygen` takes it. */
const seeds: Value = {
  kind: 'seeds',
  bytes: constants.SEEDS_BYTES,
  fields: {
    curveSeed: [0, 32],
    rejectionSeed: [32, 32],
    noiseSeed: [64, 32],
    matrixSeed: [96, 32],
  },
};
const key: Value = {
  kind: 'key',
  bytes: PUBLIC_KEY_BYTES + MLKEM_SECRET_BYTES + TABLE_BYTES,
  fields: {
    publicKey: [0, PUBLIC_KEY_BYTES],
    secret: [PUBLIC_KEY_BYTES, MLKEM_SECRET_BYTES],
    table: [PUBLIC_KEY_BYTES + MLKEM_SECRET_BYTES, TABLE_BYTES],
  },
};
/** What the combiner hashes after ML-KEM's secret. */
const transcript: Value = {
  kind: 'transcript',
  bytes: constants.TRANSCRIPT_BYTES,
  fields: { exchange: [0, 32], ephemeralKey: [32, 32], recipientKey: [64, 32], label: [96, 32] },
};
const publicKey = asPublic({ kind: 'publicKey', bytes: MLKEM_KEY_BYTES });
const table = asPublic({ kind: 'table', bytes: TABLE_BYTES });
/** The members of a `curve9767_hybrid_prepared_key` that precede `curve`. */
const prepared = asPublic({
  kind: 'prepared',
  bytes: 20 + PUBLIC_KEY_BYTES + TABLE_BYTES,
  fields: {
    header: [0, 4],
    checksum: [4, 16],
    publicKey: [20, PUBLIC_KEY_BYTES],
    table: [20 + PUBLIC_KEY_BYTES, TABLE_BYTES],
  },
});
const option = { labelLength: [6, 18] };
/** ML-KEM's ciphertext, and then the shared secret. */
const encapsulation = MLKEM_CIPHERTEXT_BYTES + 32;

const getUnitPath = (name: string): string => `${directory}/units/${name}.c`;

const mlkem: Module = {
  name: 'mlkem',
  directory,
  addon: 'curve9767',
  constants,
  // biome-ignore format: one line for each operation
  operations: {
    expandSeed: { inputs: { secret: 32 }, output: seeds, stack: 5120, firmwareStack: 976 },
    keygen: { inputs: { seeds: { ...seeds, public: 32 } }, output: key, firmwareStack: 3968 },
    checkPublicKey: { inputs: { publicKey }, output: asPublic(0) },
    prepare: { inputs: { publicKey }, output: table },
    prepareForC: { inputs: { publicKey: { ...publicKey, bytes: PUBLIC_KEY_BYTES } }, output: prepared, firmwareStack: 0 },
    encapsulate: { inputs: { transcript, message: 32, publicKey }, option, output: encapsulation, stack: 13312, firmwareStack: 9936 },
    encapsulatePrepared: { inputs: { transcript, message: 32 }, data: { table }, option, output: encapsulation, firmwareStack: 3744 },
    decapsulate: { inputs: { transcript, secretKey: MLKEM_SECRET_BYTES, ciphertext: { kind: 'ciphertext', bytes: MLKEM_CIPHERTEXT_BYTES } }, data: { table }, option, output: 32, firmwareStack: 4944 },
  },
  stack: 10240,
  getKnownAnswers,
  backends: {
    avx512: { architecture: 'x86-64', requiredFeatures: 'NEEDS_AVX512', single: 'avx512' },
    avx2: { architecture: 'x86-64', requiredFeatures: 'NEEDS_AVX2', single: 'avx2' },
    neon: { architecture: 'arm64', single: 'simd128' },
    'wasm-simd': { architecture: 'wasm-simd', single: 'simd128' },
    portable: { single: 'portable' },
  },
  sources: [
    ...['avx2', 'avx512', 'simd128'].flatMap((name) => [name, `${name}_keccak`]),
    'portable',
  ].map(getUnitPath),
  generated: { 'native/src/lattice/generated/twiddles.h': formatTwiddles },
  wasm: {
    selfTest: `${directory}/probe.h`,
    reference: getUnitPath('portable'),
    simd: {
      name: 'wasm-simd-mlkem',
      flags: ['-Os', '-msimd128', Q15_PRESERVING_PASSES],
      testedUnits: [getUnitPath('simd128')],
    },
    plain: {
      name: 'wasm-scalar-mlkem',
      flags: ['-Oz', '-DSMALL_DOWNLOAD=1', '-mno-nontrapping-fptoint'],
      testedUnits: [getUnitPath('portable')],
    },
  },
  library: {
    host: [`${directory}/public.c`],
    firmware: [
      `${directory}/firmware.c`,
      ...['compact', 'keccak', 'support'].map((name) => `native/asm/armv6m/${name}.S`),
    ],
  },
  samples: 'test/support/native/samples/mlkem.h',
};

export default [mlkem];
