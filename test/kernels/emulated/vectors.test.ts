/** The reference's outputs, on processors that this machine is not. */
import { afterAll, expect, test } from 'vitest';
import { findProgram } from '../../../scripts/programs.ts';
import { CALL_BUFFER_BYTES, HEADER_BACKEND } from '../../../src/generated/constants.ts';
import { apis } from '../../support/apis.ts';
import { build, compilers, onX86Linux } from '../../support/native/build.ts';
import { curve9767 } from '../../support/native/cores.ts';
import { describeWith } from '../../support/needs.ts';
import { remoteApi } from './remote.ts';

const qemu = findProgram('qemu-x86_64');
const x86 = { 'qemu-user': qemu, 'x86-64 Linux': onX86Linux };
const addonOn = (cpu) => () => [
  ...[qemu, '-cpu', cpu, process.execPath, 'test/kernels/emulated/serve.cjs'],
  ...[CALL_BUFFER_BYTES, HEADER_BACKEND].map(String),
];
const arm64 = () => build('test/kernels/emulated/serve.c', { core: curve9767, compiler: 'arm64' });

apis.length = 0;
for (const [processor, expected, needs, command] of [
  ['Nehalem', 'portable', x86, addonOn('Nehalem')],
  ['Haswell', 'avx2', x86, addonOn('Haswell')],
  ['arm64', 'neon', compilers.arm64.needs, arm64],
]) {
  const remote = Object.values(needs).every(Boolean) && remoteApi(await command());
  describeWith(needs, processor, () => {
    test(`picks ${expected}`, () => expect(remote.name).toBe(expected));
  });
  if (!remote) continue;
  apis.push([`${remote.name}, on an emulated ${processor}`, remote.api]);
  afterAll(remote.close);
}
await import('../../api/curve9767/vectors.test.ts');
