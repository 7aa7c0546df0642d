import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { apis, hex } from '../support/apis.ts';
import { toBytes, toInteger } from '../support/model.ts';
import { build, compilers, run } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';
import { aead } from '../support/protocols.ts';

/** Section 2.5 of RFC 8439, in integers. */
function poly(r, s, message) {
  const factor = toInteger(r) & 0x0ffffffc0ffffffc0ffffffc0fffffffn;
  let sum = 0n;
  for (let at = 0; at < message.length; at += 16) {
    sum =
      ((sum + toInteger(message.subarray(at, at + 16)) + 2n ** 128n) * factor) % (2n ** 130n - 5n);
  }
  return toBytes(BigInt.asUintN(128, sum + toInteger(s)), 16);
}

const MODELS = { poly, aead, sha256: (text) => createHash('sha256').update(text).digest() };

/** This build has the inline assembly of poly1305_scalar.h. */
const AVX2_CASES = apis.some(([backend]) => backend === 'avx2')
  ? [[8, '-DUNIT_AVX2=1', '-mavx2', '-mbmi2', '-include', 'immintrin.h']]
  : [];

describeWith(compilers.gcc.needs, 'the symmetric kernels, with their bounds checked', () => {
  test.each([[1], [1, '-DSMALL_CORE=1'], [4], [8], ...AVX2_CASES, [16]])(
    'in %i lanes %s',
    async (ways, ...more) => {
      const flags = [
        `-DROW_WAYS=${ways}`,
        '-DC9767_CHECKED',
        '-DC9767_PLAIN_C',
        '-Wno-psabi',
        ...more,
      ];
      const program = await build('test/kernels/symmetric.c', {
        compiler: 'gcc',
        flags,
        sources: [],
      });
      const lines = (await run(program)).trimEnd().split('\n');
      expect(lines.length).toBeGreaterThan(600);
      for (const line of lines) {
        const [name, ...values] = line.split(' ');
        const inputs = values.slice(0, -1).map((digits) => Buffer.from(digits, 'hex'));
        expect(values.at(-1), line.slice(0, 99)).toBe(hex(MODELS[name](...inputs)));
      }
    },
  );
});
