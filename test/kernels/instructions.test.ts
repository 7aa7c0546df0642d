import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { compilers, run } from '../support/native/build.ts';
import { cores, curve9767, curves } from '../support/native/cores.ts';
import { uncheckedInAddon } from '../support/native/instructions.ts';
import { addonNeeds, addonObjects, bindingObject } from '../support/native/objects.ts';
import { describeWith } from '../support/needs.ts';

/** A copy of an object, under the same name, with one instruction more. */
async function withInstruction(object, instruction) {
  const copy = `.cache/native/planted/${instruction.replace(/\W/g, '')}/${object}`;
  mkdirSync(dirname(copy), { recursive: true });
  writeFileSync(`${copy}.s`, `${instruction}\n.section .note.GNU-stack, "", %progbits\n`);
  await run(['as', `${copy}.s`, '-o', `${copy}.more`]);
  await run(['ld', '-r', object, `${copy}.more`, '-o', copy]);
  return copy;
}

const needs = { ...compilers.gcc.needs, ...addonNeeds };

describeWith(needs, "the CPU check of the local addon's", () => {
  test.each(cores)('$name asks for every instruction', async (core) => {
    expect(await uncheckedInAddon(core, addonObjects(core), bindingObject(core))).toEqual([]);
  });

  test.each([
    {
      core: curve9767,
      faults: {
        'avx2.o': 'vpternlogd $1, %ymm0, %ymm1, %ymm2',
        'avx2_lanes_kernel.o': 'vpaddd %ymm16, %ymm1, %ymm2',
        'avx2_x4.o': 'vpdpwssd %ymm0, %ymm1, %ymm2',
        'avx512.o': 'vpermb %zmm0, %zmm1, %zmm2',
        'portable.o': 'pshufb %xmm0, %xmm1',
      },
    },
    {
      core: curves,
      faults: {
        'adx.o': 'andn %rax, %rbx, %rcx',
        'p256_avx2.o': 'adcx %rax, %rbx',
        'run.o': 'vpxord %xmm17, %xmm16, %xmm16',
        'x25519_ifma.o': 'vpaddw %zmm0, %zmm1, %zmm2',
      },
    },
  ])('$core.name is caught when it misses a planted one', async ({ core, faults }) => {
    const objects = [];
    for (const object of addonObjects(core)) {
      const instruction = faults[object.split('/').at(-1)];
      objects.push(instruction ? await withInstruction(object, instruction) : object);
    }
    const found = new Set(await uncheckedInAddon(core, objects, bindingObject(core)));
    expect([...found].sort()).toEqual(
      Object.entries(faults).map(([name, text]) => `${name}: ${text.split(' ')[0]}`),
    );
  });
});
