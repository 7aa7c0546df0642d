/** What the manifests of the modules over SHA-256 and ChaCha20-Poly1305 share. */
import { include } from '../../gen/emit.ts';
import type { Backend, Module } from '../../gen/manifest.ts';

export const SHA256_INSTRUCTIONS = 'native/src/symmetric/sha256_instructions.c';
export const THUMB_KERNELS = 'native/asm/armv6m/symmetric.S';

const optionalFeatures = 'HAS(SHA)';

/** Every back end, with the units that `unitsOf` gives for a width of vectors. */
export const backendsOver = (
  unitsOf: (vectors: string) => Pick<Backend, 'single' | 'lanes'>,
): Record<string, Backend> => ({
  avx512: {
    architecture: 'x86-64',
    requiredFeatures: 'NEEDS_AVX512',
    optionalFeatures,
    ...unitsOf('avx512'),
  },
  avx2: {
    architecture: 'x86-64',
    requiredFeatures: 'NEEDS_AVX2',
    optionalFeatures,
    ...unitsOf('avx2'),
  },
  neon: { architecture: 'arm64', optionalFeatures, ...unitsOf('simd128') },
  'wasm-simd': { architecture: 'wasm-simd', ...unitsOf('simd128') },
  portable: { single: 'portable' },
});

/** A module whose handlers.h is compiled for each width of vectors: see unit.h. */
export function protocolModule(
  module: Pick<Module, 'name' | 'operations' | 'constants' | 'getKnownAnswers'>,
): Module {
  const { name, operations } = module;
  const directory = `native/src/modules/${name}`;
  const generated = `${directory}/generated`;
  const hasLanes = Object.values(operations).some((op) => op.lanes);
  const kindsOf = (vectors: string): string[] =>
    hasLanes ? [vectors, `${vectors}_lanes`] : [vectors];
  const kinds = [...['avx512', 'avx2', 'simd128'].flatMap(kindsOf), 'portable'];
  const unit = (kind: string): string => `${generated}/${name}_${kind}.c`;
  const unitSource = (kind: string): string =>
    `#include "${name}.h"\n#define UNIT ${kind}\n` +
    kind.replaceAll(/([a-z\d]+)_?/g, (_, part) => `#define UNIT_${part.toUpperCase()} 1\n`) +
    `#define HANDLERS "../modules/${name}/handlers.h"\n` +
    include(generated, 'native/src/symmetric/unit.h');

  return {
    ...module,
    directory,
    addon: 'curve9767',
    stack: 'SYMMETRIC_STACK',
    backends: backendsOver((single) => ({ single, ...(hasLanes && { lanes: `${single}_lanes` }) })),
    sources: [...kinds.map(unit), SHA256_INSTRUCTIONS],
    generated: Object.fromEntries(kinds.map((kind) => [unit(kind), () => unitSource(kind)])),
    wasm: {
      selfTest: 'native/src/symmetric/probe.h',
      reference: unit('portable'),
      simd: {
        name: `wasm-simd-${name}`,
        flags: ['-Os', '-msimd128'],
        testedUnits: kindsOf('simd128').map(unit),
      },
      plain: {
        name: `wasm-scalar-${name}`,
        flags: ['-Oz', '-DSMALL_DOWNLOAD=1', '-mno-nontrapping-fptoint'],
        testedUnits: [unit('portable')],
      },
    },
    library: {
      host: [`${directory}/public.c`],
      firmware: [`${directory}/firmware.c`, THUMB_KERNELS, 'native/asm/armv6m/support.S'],
    },
    samples: `test/support/native/samples/${name}.h`,
  };
}
