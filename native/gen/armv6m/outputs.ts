/** The generated sources of the firmware build, by path. */
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { generateKeccak } from './compact/keccak.ts';
import { generateMemcpy, generateMemset, generateScale, generateSum } from './compact/loops.ts';
import { generateProduct } from './compact/product.ts';
import { generateSha256Block } from './compact/sha256.ts';
import { keccak } from './keccak.ts';
import { copy, lookUp, negateIf, scale, sum, take } from './linear.ts';
import { product, square } from './products.ts';
import { assemblyFile } from './routine.ts';
import { wideProduct, wipeStack } from './support.ts';
import { chacha20Block, poly1305Block, sha256Block } from './symmetric.ts';

function combs(count: number, teeth: number): string {
  const program = `.cache/base_table_${count}`;
  const parameters = [`-DCOMBS=${count}`, `-DCOMB_TEETH=${teeth}`];
  mkdirSync('.cache', { recursive: true });
  execFileSync(process.env.CC ?? 'cc', [
    '-O1',
    ...parameters,
    'native/gen/base_table.c',
    '-o',
    program,
  ]);
  return `#define COMBS ${count}
#define COMB_TEETH ${teeth}
const coefficients c9767_base_table[] = {
${execFileSync(program, { encoding: 'utf8' })}};
`;
}

export const firmwareOutputs: Record<string, () => string> = {
  'native/asm/armv6m/field.S': () =>
    assemblyFile('The field for ARMv6-M. kernel_armv6m.h says how to call these.', [
      product(),
      square(),
      sum('add'),
      sum('sub'),
      negateIf(),
      scale('scale'),
      scale('scale_each'),
      copy(),
      take(),
      lookUp(),
    ]),
  'native/asm/armv6m/compact.S': () =>
    assemblyFile('The kernels of the compact build, for ARMv6-M. They use no r8 to r11.', [
      generateProduct(),
      generateSum('add'),
      generateSum('sub'),
      generateScale('scale'),
      generateScale('scale_each'),
      generateKeccak(),
      generateSha256Block(),
      generateMemcpy(),
      generateMemset(),
    ]),
  'native/asm/armv6m/keccak.S': () => assemblyFile('Keccak-f[1600] for ARMv6-M.', [keccak()]),
  'native/asm/armv6m/support.S': () =>
    assemblyFile('Long multiplication and wiping for ARMv6-M.', [wideProduct(), wipeStack()]),
  'native/asm/armv6m/symmetric.S': () =>
    assemblyFile('SHA-256, ChaCha20 and Poly1305 for ARMv6-M.', [
      sha256Block(),
      chacha20Block(),
      poly1305Block(),
    ]),
  'native/firmware/generated/table_small.h': () => combs(1, 6),
  'native/firmware/generated/table_medium.h': () => combs(3, 6),
};
