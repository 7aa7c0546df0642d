/** One of the three who hold the release key. Its share never leaves this process. */
import { type FrostDkg, type FrostRound, type FrostShare, frost } from 'curve9767/frost';
import { digestOf } from './digest.ts';

let party: FrostDkg;
let share: FrostShare;
let round: FrostRound;

const steps = {
  announce(session: string, identifier: number): Uint8Array {
    party = frost.dkg({ session, threshold: 2, count: 3, identifier });
    return party.announcement;
  },
  deal: (announcements: Uint8Array[]): Uint8Array => party.deal(announcements),
  confirm: (deals: Uint8Array[]): Uint8Array => party.confirm(deals),
  /** A real signer now stores `share.export()`, in a file of mode 0600. */
  finish(confirmations: Uint8Array[]): string {
    ({ share } = party.finish(confirmations));
    return share.group.export();
  },
  commit(): Uint8Array {
    round = frost.commit(share);
    return round.commitment;
  },
  /** It hashes the file itself. This is where a person would decide whether to sign it. */
  sign: async (path: string, commitments: Uint8Array[]): Promise<Uint8Array> =>
    round.signDigest(await digestOf(path), commitments, { hash: 'sha256' }),
};

export type Steps = typeof steps;

process.on('message', async ([step, ...args]: [keyof Steps, ...unknown[]]) => {
  process.send?.(await Reflect.apply(steps[step], undefined, args));
});
