import { beforeAll, expect, test } from 'vitest';
import type { Caller } from '../../native/firmware/emulated/caller.ts';
import { compiler, TABLES } from '../../native/firmware/toolchain.ts';
import { describeWith } from '../support/needs.ts';
import { shake } from './support/c-api.ts';
import { wholeLibrary } from './support/image.ts';
import {
  expectNoResidue,
  functionOf,
  MULTIPLYING_THE_BASE,
  OTHERS,
  secretsFor,
} from './support/secret-calls.ts';

const BUILDS = [
  ...TABLES.map((table) => [table, 'armv6m']),
  ['medium', 'portable'],
  ['small', 'compact'],
];

/**
 * A multiplication is slow to emulate in the compact build, so it skips the rows that only wrap one
 * that another row covers. cores.test.ts checks the residue of every row.
 */
const SKIPPED_IF_COMPACT =
  /keygen|migrate|_many|in place|^derive_key|^noise|^hybrid|_init|^(sign|open|seal_prepared|base_multiply|ecdh|(ecdh|point_multiply)_randomised)$/;

function getOperations(table, kernels) {
  const all = { ...MULTIPLYING_THE_BASE, ...OTHERS };
  if (kernels !== 'compact') return table === 'medium' ? all : MULTIPLYING_THE_BASE;
  return Object.fromEntries(Object.entries(all).filter(([name]) => !SKIPPED_IF_COMPACT.test(name)));
}

for (const [table, kernels] of BUILDS) {
  describeWith(
    { 'gcc-arm-none-eabi': compiler },
    `secrets, with the ${table} table and the ${kernels} kernels`,
    () => {
      const operations = getOperations(table, kernels);
      let caller: Caller;
      let secrets: Awaited<ReturnType<typeof secretsFor>>;
      beforeAll(async () => {
        caller = wholeLibrary(`secrets-${table}-${kernels}`, table, kernels);
        secrets = await secretsFor((...args) => caller.call(...args).result, table === 'medium');
      });

      test.each(Object.keys(operations))(
        'change no cycle or address of %s, and leave no trace',
        (name) => {
          const outcomes = secrets.map((s) =>
            caller.call(functionOf(name), ...operations[name](s)),
          );
          const [first] = outcomes;
          // Its matrix seed is public, and differs with each seed. The taint test covers the rest.
          for (const { cycles, trace } of name === 'hybrid_keygen' ? [] : outcomes.slice(1)) {
            expect({ cycles, trace }).toEqual({ cycles: first.cycles, trace: first.trace });
          }
          expectNoResidue(outcomes, name);
        },
      );

      test('the same measures tell two verifications apart', () => {
        const [first, second] = secrets.slice(0, 2).map((s) => {
          const signature = Buffer.concat([s.peer, s.k]);
          return caller.call('curve9767_verify', signature, s.peer, s.seed, 32);
        });
        for (const measure of ['cycles', 'trace', 'residue']) {
          expect(first[measure]).not.toEqual(second[measure]);
        }
      });

      test.each(
        Object.keys(operations).filter((name) => /randomised/.test(name) && kernels !== 'portable'),
      )('the random bytes of %s reach the running point', (name) => {
        const { mcu } = caller.chip;
        const write = mcu.core.writeUint16;
        // Products store their coefficients as halfwords.
        const [first, second] = [shake('one'), shake('other')].map((random) => {
          const stored = [];
          mcu.core.writeUint16 = (address, value) => {
            stored.push(value & 0xffff);
            write(address, value);
          };
          caller.call(`curve9767_${name}`, ...operations[name](secrets[0]).slice(0, -1), random);
          mcu.core.writeUint16 = write;
          return stored;
        });
        const differing = first.filter((value, at) => value !== second[at]).length;
        // The compact build also computes the base point's multiples, which are public.
        expect(differing / first.length).toBeGreaterThan(kernels === 'compact' ? 0.7 : 0.8);
      });
    },
  );
}
