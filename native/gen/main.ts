/** `npm run generate` writes every generated source. With `--check` it fails if a committed one is stale. */
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { generatePackageJson } from '../../scripts/package/entries.ts';
import { writeOrCheck } from '../../scripts/write-or-check.ts';
import { firmwareOutputs } from './armv6m/outputs.ts';
import { dspOutputs } from './armv7em/outputs.ts';
import { writeBuildSources } from './build-sources.ts';
import { fieldConstants } from './field.ts';
import { libraryOutputs, type Outputs } from './outputs.ts';
import { sdkOutputs } from './sdks.ts';
import { sha2Constants } from './sha2.ts';
import { lanesAssembly } from './x86_64/lanes.ts';

function baseTable(): string {
  mkdirSync('.cache', { recursive: true });
  execFileSync(process.env.CC ?? 'cc', [
    '-O1',
    'native/gen/base_table.c',
    '-o',
    '.cache/base_table',
  ]);
  return `#include "../../../field/gf9767/params.h"

#ifndef __wasm__
_Alignas(64) const coefficients c9767_base_table[] = {
${execFileSync('.cache/base_table', { encoding: 'utf8' })}};
#endif
`;
}

const outputs: Outputs = {
  ...libraryOutputs,
  'native/src/field/gf9767/generated/constants.h': fieldConstants,
  'native/src/group/curve9767/generated/base_table.c': baseTable,
  'native/asm/x86_64/avx512_lanes_kernel.S': () => lanesAssembly(512),
  'native/asm/x86_64/avx2_lanes_kernel.S': () => lanesAssembly(256),
  'native/src/symmetric/generated/sha256_constants.h': () => sha2Constants(32, 64),
  'native/src/symmetric/generated/sha512_constants.h': () => sha2Constants(64, 80),
  ...firmwareOutputs,
  ...dspOutputs,
  ...sdkOutputs,
  'package.json': generatePackageJson,
};

writeBuildSources();
for (const [path, make] of Object.entries(outputs)) writeOrCheck(path, make(), 'npm run generate');
