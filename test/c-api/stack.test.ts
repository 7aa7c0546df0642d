import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Aligned } from '../../native/firmware/emulated/arguments.ts';
import { publicFunctions } from '../../native/firmware/toolchain.ts';
import { compilers } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';
import { KEY, SHA3_256, shake } from './support/c-api.ts';
import { buildHostDriver, startDriver } from './support/driver.ts';
import { buildImage, createPolicy, VERIFIER_BYTES } from './support/images.ts';
import {
  expectDriverLeavesNothing,
  MULTIPLYING_THE_BASE,
  OTHERS,
  secretsFor,
} from './support/secret-calls.ts';

const WATCHED = 2 ** 17;
/** Two rounds of the widest lanes, and a remainder. */
const COUNT = 35;
const header = readFileSync('native/include/curve9767.h', 'utf8');
const stated = (name) => 1024 * Number(new RegExp(`${name} \\((\\d+) \\* 1024`).exec(header)[1]);
const out = (size) => Buffer.alloc(size * COUNT);
const each = (value) => Buffer.alloc(value.length * COUNT, value);

/** Valid arguments for every function, so that none returns early. */
async function everyCall(call) {
  const [s] = await secretsFor(call);
  const [signer, digest, signature] = [Buffer.alloc(KEY), Buffer.alloc(32), Buffer.alloc(64)];
  await call('curve9767_signing_keygen', signer, s.seed, 32);
  await call('curve9767_sha3_256', digest, s.seed, 32);
  await call('curve9767_sign', signature, signer, s.seed, 32, null, 0);
  const [seeds, publicKey] = [shake('seeds', 32 * COUNT), signer.subarray(64, 96)];
  const exchange = [out(32), 32, out(1), s.key, 1, each(s.peer)];
  const digests = [SHA3_256, each(digest), 32];
  const [slot, verifier] = [buildImage(), new Aligned(VERIFIER_BYTES)];
  const secret = Object.entries({ ...MULTIPLYING_THE_BASE, ...OTHERS });
  return {
    ...Object.fromEntries(
      secret.filter(([name]) => !name.includes(' ')).map(([name, args]) => [name, args(s)]),
    ),
    backend: [],
    self_test_failure: [],
    wipe: [out(1), COUNT],
    check_public_key: [publicKey],
    verify: [signature, publicKey, s.seed, 32],
    verify_digest: [signature, publicKey, SHA3_256, digest, 32],
    ecdh_keygen_randomised: [out(KEY), s.seed, 32, s.seed],
    ecdh_implicit_randomised: [out(32), 32, s.key, s.peer, s.seed],
    status_to_string: [0],
    verify_image: [new Aligned(32), slot, slot.length, createPolicy()],
    image_verifier_init: [verifier, slot.length],
    image_verifier_update: [verifier, slot, slot.length],
    image_verifier_final: [new Aligned(32), verifier, createPolicy()],
    noise_done: [s.session.done],
    prepared_key_size: [],
    ecdh_prepare: [s.prepared.slice(), publicKey],
    hybrid_prepare: [s.hybridPrepared.slice(), s.hybridKey.subarray(132, 1348)],
    sha256_init: [out(104)],
    hasher_init: [out(208)],
    hasher_sha3_256: [out(208), out(32)],
    ecdh_keygen_many: [out(KEY), seeds, 32, COUNT],
    signing_keygen_many: [out(KEY), seeds, 32, COUNT],
    ecdh_many: [...exchange, COUNT],
    derive_key_many: [...exchange, s.seed, 32, COUNT],
    sign_digest_many: [out(64), signer, 1, ...digests, s.seed, 32, COUNT],
    verify_digest_many: [out(1), each(signature), each(publicKey), ...digests, COUNT],
  };
}

const X86 = ['avx512', 'avx2', 'portable'];
for (const [compiler, backends] of Object.entries({
  gcc: X86,
  clang: X86,
  arm64: ['neon', 'portable'],
})) {
  describeWith(compilers[compiler].needs, `the C API on a host, built by ${compiler}`, () => {
    let command: string[];
    beforeAll(async () => {
      command = await buildHostDriver(compiler, 'stack');
    });

    describe.each(backends)('on %s', (backend) => {
      let driver: ReturnType<typeof startDriver>;
      let runs: boolean;
      beforeAll(async () => {
        driver = startDriver('env', [`BACKEND=${backend}`, ...command]);
        runs = (await driver.backend()) === backend;
      });
      afterAll(() => driver?.stop());

      test('each function stays within the stack that the header states', async ({ skip }) => {
        skip(!runs, 'this CPU cannot run it');
        const calls = Object.entries(await everyCall(driver.call));
        expect(calls.map(([name]) => `curve9767_${name}`).sort()).toEqual(publicFunctions().sort());
        const deepest = {
          CURVE9767_STACK_BYTES: 0,
          CURVE9767_BATCH_STACK_BYTES: 0,
          CURVE9767_HYBRID_STACK_BYTES: 0,
        };
        for (const [name, args] of calls) {
          const { stack, result } = await driver.watch(WATCHED, `curve9767_${name}`, ...args);
          if (/verify|_many/.test(name)) expect(result, name).toBe(0);
          const bound = name.endsWith('_many')
            ? 'CURVE9767_BATCH_STACK_BYTES'
            : `CURVE9767_${name.startsWith('hybrid') ? 'HYBRID_' : ''}STACK_BYTES`;
          deepest[bound] = Math.max(deepest[bound], stack);
          expect(stack, name).toBeLessThanOrEqual(stated(bound));
        }
        console.info(compiler, backend, deepest);
        expect(Math.min(...Object.values(deepest))).toBeGreaterThan(4096);
      });

      test('no function leaves anything that depends on a secret', async ({ skip }) => {
        skip(!runs, 'this CPU cannot run it');
        await expectDriverLeavesNothing(driver, WATCHED);
      });
    });
  });
}
