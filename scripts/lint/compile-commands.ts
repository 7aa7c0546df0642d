/** How clang-tidy compiles each C file. A header is its own translation unit unless listed here. */
import { join } from 'node:path';
import { manifestsFlag } from '../../native/gen/details.ts';
import { moduleNamed } from '../../native/gen/modules.ts';
import { NODE_PREFIX } from '../addon-files.ts';
import { needTool } from '../toolchain.ts';

export interface CompileCommand {
  /** The file to compile, for a header that depends on its includer's declarations. */
  readonly translationUnit?: string;
  readonly flags?: readonly string[];
}

const COMMON_FLAGS = [
  ...['-xc', '-std=c23', '-O2', '-Wno-pragma-once-outside-header', '-Inative/include'],
  ...['-DNAPI_VERSION=8', `-isystem${join(NODE_PREFIX, 'include/node')}`],
  manifestsFlag([moduleNamed('curve9767')]),
];

/** Zig, which builds the Windows addon, supplies the MinGW headers. */
const WINDOWS_FLAGS = [
  '--target=x86_64-windows-gnu',
  `-isystem${join(needTool('zig'), 'ziglang/lib/libc/include/any-windows-any')}`,
];

const HPKE_AVX2_UNIT = 'native/src/modules/hpke/generated/hpke_avx2.c';
const createUnitCommand = (name: string): CompileCommand => ({
  translationUnit: `native/src/modules/curve9767/units/${name}.c`,
});
const createMlkemCommand = (name: string): CompileCommand => ({
  translationUnit: `native/src/modules/mlkem/units/${name}.c`,
});
const MLKEM_UNITS = ['avx2', 'portable'].map(createMlkemCommand);
const RESIDUE_PROGRAM = 'test/support/residue/residue.c';
const createP256Command = (unit: string): CompileCommand => ({
  translationUnit: `native/src/modules/weierstrass/generated/p256_${unit}.c`,
});
const P256_ADX = [createP256Command('adx')];
const P256_UNITS = [...P256_ADX, createP256Command('avx2_lanes')];

/** A file with several commands is checked once for each, to cover its conditional code. */
export const SPECIAL_COMMANDS: Readonly<Record<string, readonly CompileCommand[]>> = {
  'native/firmware/kernel_compact.h': [{ flags: ['-DSMALL_CORE=1', '-DCOMPACT_BUILD=1'] }],
  'examples/lifecycle/application.c': [{ flags: ['-DAPPLICATION_VERSION=1'] }],
  'examples/lifecycle/bootloader.c': [
    { flags: ['-DSLOT_ADDRESS=0x10002000', '-DSLOT_BYTES=23296', '-DRELEASE_KEYS={1}'] },
  ],
  'native/src/base/buffers.h': [{}, { flags: ['-DSMALL_CORE=1'] }],
  'native/src/field/gf9767/kernel_x4_256.h': [createUnitCommand('avx2_x4')],
  'native/src/field/gf9767/kernel_x4_512.h': [createUnitCommand('avx512_x4')],
  'native/src/field/gf9767/lane_moves.h': [createUnitCommand('avx2_x4')],
  'native/src/field/prime/adx_products.h': P256_ADX,
  'native/src/field/prime/p256_adx.h': P256_ADX,
  'native/src/group/curve9767/ladder.h': [createUnitCommand('avx2')],
  'native/src/group/curve9767/straus_vartime.h': [
    { translationUnit: 'test/c-api/compact_scalars.c' },
  ],
  'native/src/group/curve9767/x4/column_sums.h': [createUnitCommand('avx2_x4')],
  'native/src/group/curve9767/x4/conversions.h': [createUnitCommand('avx2')],
  'native/src/group/curve9767/x4/interface.h': [createUnitCommand('avx2_x4')],
  'native/src/group/curve9767/x4/ladder_steps.h': [createUnitCommand('avx2_x4')],
  'native/src/group/curve9767/x4/lookup.h': [createUnitCommand('avx2_x4')],
  'native/src/group/curve9767/x4/odd_multiples.h': [createUnitCommand('avx2_x4')],
  'native/src/group/curve9767/x4/points.h': [createUnitCommand('avx2_x4')],
  'native/src/group/weierstrass/base_windows.h': P256_ADX,
  'native/src/group/weierstrass/entries.h': P256_UNITS,
  'native/src/group/weierstrass/jacobian.h': P256_ADX,
  'native/src/group/weierstrass/jacobian_window.h': P256_UNITS,
  'native/src/group/weierstrass/multiply.h': P256_ADX,
  'native/src/group/weierstrass/odd_multiples.h': P256_UNITS,
  ...Object.fromEntries(
    ['encoding', 'hash_jobs', 'ntt', 'pke', 'sampling'].map((name) => [
      `native/src/lattice/${name}.h`,
      MLKEM_UNITS,
    ]),
  ),
  'native/src/lattice/kernel_vector.h': [createMlkemCommand('avx2')],
  'native/src/lattice/shuffles.h': [createMlkemCommand('avx2')],
  'native/src/modules/mlkem/firmware.c': [{ flags: ['-ffreestanding'] }],
  'native/src/modules/mlkem/handlers.h': [createMlkemCommand('portable')],
  'native/src/modules/mlkem/probe.h': [
    {
      flags: [
        '-DPROBE_NAME=run_probe',
        ...['native/src/lattice/kernel_scalar.h', 'native/src/modules/mlkem/handlers.h'].flatMap(
          (header) => ['-include', header],
        ),
      ],
    },
  ],
  'native/src/modules/mlkem/units/keccak_lanes.h': [createMlkemCommand('avx2_keccak')],
  'test/kernels/lattice.c': [
    { flags: ['-DUNIT_FILE="../../native/src/modules/mlkem/units/portable.c"'] },
  ],
  'native/src/modules/aead/firmware.c': [{ flags: ['-ffreestanding'] }],
  'native/src/modules/aead/handlers.h': [
    { translationUnit: 'native/src/modules/aead/generated/aead_avx2.c' },
  ],
  'native/src/modules/aead/probe.h': [{ flags: ['-DWAYS=1', '-DPROBE_NAME=run_probe'] }],
  'native/src/modules/curve9767/prepared_handler.h': [createUnitCommand('portable')],
  'native/src/modules/sha256/image.c': [{}, { flags: ['-DSMALL_CORE=1'] }],
  'native/src/simd/transpose.h': [createUnitCommand('avx2_x4')],
  'native/src/napi/addon.c': [{}, { flags: WINDOWS_FLAGS }],
  'native/src/napi/host.h': [{}, { flags: WINDOWS_FLAGS }],
  'native/src/symmetric/aead_paired.h': [{ translationUnit: HPKE_AVX2_UNIT }],
  'native/src/symmetric/aead_short.h': [{ translationUnit: HPKE_AVX2_UNIT }],
  'native/src/symmetric/poly1305_scalar.h': [
    { translationUnit: HPKE_AVX2_UNIT },
    { translationUnit: HPKE_AVX2_UNIT, flags: ['-DC9767_NO_ASM'] },
  ],
  'test/kernels/addon_faults.c': [{ flags: ['-DFAILING_FUNCTIONS=<stddef.h>'] }],
  'test/kernels/self_test_user.c': [{ flags: ['-DTHREAD_COUNT=2'] }],
  'test/kernels/x4_products.c': [
    {
      flags: [
        '-DUNIT_FILE="../../native/src/modules/curve9767/units/avx2.c"',
        '-DBACKEND_NAME="avx2"',
        ...['-mavx2', '-mbmi', '-mbmi2'],
      ],
    },
  ],
  'test/support/residue/residue_posix.h': [{ translationUnit: RESIDUE_PROGRAM }],
  'test/support/residue/residue_windows.h': [
    { translationUnit: RESIDUE_PROGRAM, flags: WINDOWS_FLAGS },
  ],
};

export const getCompileCommands = (file: string): Required<CompileCommand>[] =>
  (SPECIAL_COMMANDS[file] ?? [{}]).map(({ translationUnit = file, flags = [] }) => ({
    translationUnit,
    flags: [...COMMON_FLAGS, ...flags],
  }));
