/** The OPRF and FROST, against noble's on ristretto255 and libsodium.js's bare multiplication. */
import { ristretto255_FROST, ristretto255_oprf } from '@noble/curves/ed25519.js';
import sodium from 'libsodium-wrappers-sumo';
import type { Host } from '../host.ts';
import { inFlight, list, over, random } from '../inputs.ts';
import type { Case, Contender, Jobs } from '../measure.ts';
import { MANY } from './sizes.ts';

type OprfApi = typeof import('../../src/entries/oprf.ts');
type FrostApi = typeof import('../../src/entries/frost.ts');

const EVALUATE = 'oprf blindEvaluate';
const BARE = 'oprf blindEvaluate, against a bare product';
const PROVE = 'voprf blindEvaluate';
const BATCH = `voprf blindEvaluateMany of ${MANY}`;
const CLIENT = 'voprf blind and finalize, with its server';

const bySigners = (make: (threshold: number, count: number) => Case['run']): Jobs =>
  Object.fromEntries(
    (
      [
        [2, 3],
        [67, 100],
      ] as const
    ).map(([threshold, count]) => [
      `frost signature, ${threshold} of ${count}`,
      () => ({ run: make(threshold, count), warmUp: 300 }),
    ]),
  );

const batchOf = (make: () => Uint8Array, use: (all: Uint8Array[]) => unknown) => (): Case => {
  const all = list(MANY, make);
  return { run: () => use(all), items: MANY };
};

function ours({ oprf, voprf }: OprfApi, { frost }: FrostApi): Jobs {
  const [plain, { secretKey, publicKey }] = [oprf.keygen(), voprf.keygen()];
  const blinded = (): Uint8Array => oprf.blind(random(16)).blinded;
  const evaluate = over(blinded, (each) => oprf.blindEvaluate(plain.secretKey, each));
  const together = (start: (each: Uint8Array) => Promise<unknown>, against: string) => (): Case => {
    const all = list(MANY, blinded);
    return { ...inFlight(MANY, (i) => start(all[i] as Uint8Array)), against };
  };
  return {
    [EVALUATE]: evaluate,
    [BARE]: evaluate,
    [`${EVALUATE}Async, ${MANY} in flight`]: together(
      (each) => oprf.blindEvaluateAsync(plain.secretKey, each),
      EVALUATE,
    ),
    [PROVE]: over(blinded, (each) => voprf.blindEvaluate(secretKey, each), { warmUp: 200 }),
    [`${PROVE}Async, ${MANY} in flight`]: together(
      (each) => voprf.blindEvaluateAsync(secretKey, each),
      PROVE,
    ),
    [BATCH]: batchOf(blinded, (all) => voprf.blindEvaluateMany(secretKey, all)),
    [CLIENT]: over(
      () => random(16),
      (input) => {
        const request = voprf.blind(input, { publicKey });
        return request.finalize(voprf.blindEvaluate(secretKey, request.blinded));
      },
      { warmUp: 200 },
    ),
    ...bySigners((threshold, count) => {
      const [{ group, shares }, message] = [frost.deal({ threshold, count }), random(32)];
      return () => {
        const rounds = shares.slice(-threshold).map(frost.commit);
        const commitments = rounds.map((round) => round.commitment);
        return frost.aggregate(
          group,
          message,
          commitments,
          rounds.map((round) => round.sign(message, commitments)),
        );
      };
    }),
  };
}

function noble(): Jobs {
  const [{ oprf, voprf }, frost] = [ristretto255_oprf, ristretto255_FROST];
  const { secretKey, publicKey } = voprf.generateKeyPair();
  const blinded = (): Uint8Array => sodium.crypto_core_ristretto255_random();
  return {
    [EVALUATE]: over(blinded, (each) => oprf.blindEvaluate(secretKey, each)),
    [PROVE]: over(blinded, (each) => voprf.blindEvaluate(secretKey, publicKey, each)),
    [BATCH]: batchOf(blinded, (all) => voprf.blindEvaluateBatch(secretKey, publicKey, all)),
    [CLIENT]: over(
      () => random(16),
      (input) => {
        const request = voprf.blind(input);
        const { evaluated, proof } = voprf.blindEvaluate(secretKey, publicKey, request.blinded);
        return voprf.finalize(input, request.blind, evaluated, request.blinded, publicKey, proof);
      },
    ),
    ...bySigners((min, max) => {
      const [dealt, message] = [frost.trustedDealer({ min, max }), random(32)];
      const shares = Object.values(dealt.secretShares).slice(-min);
      return () => {
        const rounds = shares.map((share) => ({ share, ...frost.commit(share) }));
        const commitments = rounds.map((round) => round.commitments);
        const parts = rounds.map(({ share, nonces }) => [
          share.identifier,
          frost.signShare(share, dealt.public, nonces, commitments, message),
        ]);
        return frost.aggregate(dealt.public, commitments, message, Object.fromEntries(parts));
      };
    }),
  };
}

export async function groupContenders(host: Host): Promise<Contender[]> {
  await sodium.ready;
  const scalar = sodium.crypto_core_ristretto255_scalar_random();
  const bare = over(
    () => sodium.crypto_core_ristretto255_random(),
    (point) => sodium.crypto_scalarmult_ristretto255(scalar, point),
  );
  const frosts = new Map(
    await host.load<FrostApi>('frost', (api) => api.frost.deal({ threshold: 2, count: 2 })),
  );
  const oprfs = await host.load<OprfApi>('oprf', (api) => api.oprf.keygen());
  return [
    ...oprfs.map(([name, api]) => ({
      name,
      ours: true,
      jobs: ours(api, frosts.get(name) as FrostApi),
    })),
    { name: 'noble', jobs: noble() },
    { name: 'libsodium.js', jobs: { [BARE]: bare } },
  ];
}
