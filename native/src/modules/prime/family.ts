/** What the manifests of the prime-field curves share. Each curve is a module. */
import { include } from '../../../gen/emit.ts';
import type { Backend, Module, Operation } from '../../../gen/manifest.ts';
import { type Curve, curveHeader } from '../../../gen/prime/curves.ts';
import { bitLength } from '../../../gen/prime/numbers.ts';
import { shake } from '../../symmetric/shake.ts';
import { getKnownAnswers } from './known-answers.ts';

export interface Family {
  /** Its directory's name. */
  readonly name: string;
  readonly constants?: Readonly<Record<string, number>>;
  readonly operations: Readonly<Record<string, Operation>>;
  /** The compilations of each curve, which unit.h describes. */
  readonly units: readonly string[];
}

/** For the hash alone. */
export const SHALLOW = 2048;

export function primeModule(curve: Curve, family: Family): Module {
  const { name, bytes } = curve;
  const directory = `native/src/modules/${family.name}`;
  const generated = `${directory}/generated`;
  const unit = (kind: string): string => `${generated}/${name}_${kind}.c`;
  const unitSource = (kind: string): string =>
    `#define UNIT_${kind.toUpperCase()} 1\n#include "${name}.h"\n#include "${name}_curve.h"\n` +
    include(generated, 'native/src/modules/prime/unit.h');

  const hasLanes = Object.values(family.operations).some((op) => op.lanes);
  const hasAdx = family.units.includes('adx');
  const hasSimd = name.endsWith('25519');
  const testedUnits = [unit('portable')];
  const single = 'portable';
  const x86 = (requiredFeatures: string, lanes: string): Backend => ({
    architecture: 'x86-64',
    requiredFeatures,
    ...(hasAdx && { optionalFeatures: 'NEEDS_ADX' }),
    single,
    ...(hasLanes && { lanes }),
  });

  return {
    name,
    directory,
    addon: 'curves',
    ...(family.constants && { constants: family.constants }),
    metadata: { name, bytes, orderBits: bitLength(BigInt(curve.order)) },
    operations: { shake: { ...shake, stack: SHALLOW }, ...family.operations },
    stack: 4096 + 448 * bytes,
    getKnownAnswers: () => getKnownAnswers(curve),
    // The handlers are scalar code, and take the fastest loops that a back end's features allow.
    backends: {
      avx512: x86('NEEDS_IFMA', 'ifma_lanes'),
      avx2: x86('NEEDS_AVX2', 'avx2_lanes'),
      // The package never picks these two. They let tests and benchmarks reach every kernel.
      ...(hasAdx && {
        avx2_alone: { architecture: 'x86-64', requiredFeatures: 'NEEDS_AVX2', single },
      }),
      // P-256's ADX unit also requires AVX2.
      ...(hasAdx &&
        curve.family !== 'nist' && {
          adx_alone: { architecture: 'x86-64', requiredFeatures: 'NEEDS_ADX', single },
        }),
      neon: { architecture: 'arm64', single },
      portable: { single },
    },
    sources: [
      ...family.units.map(unit),
      ...(hasAdx ? ['native/src/field/prime/generated/adx.S'] : []),
    ],
    generated: {
      [`${generated}/${name}_curve.h`]: () => curveHeader(curve),
      ...Object.fromEntries(family.units.map((kind) => [unit(kind), () => unitSource(kind)])),
    },
    wasm: {
      selfTest: 'native/src/modules/prime/probe.h',
      reference: unit('portable'),
      ...(hasSimd && {
        simd: {
          name: `wasm-simd-${name}`,
          flags: ['-Os', '-msimd128', '-fno-vectorize', '-fno-slp-vectorize'],
          testedUnits,
        },
      }),
      plain: {
        name: hasSimd ? `wasm-scalar-${name}` : `wasm-${name}`,
        flags: ['-Os', '-mno-nontrapping-fptoint'],
        testedUnits,
      },
    },
    samples: 'test/support/native/samples/prime.h',
  };
}
