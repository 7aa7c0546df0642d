/** `curve9767/ed25519` and `curve9767/noble`. The peers' plain jobs are those of Ed25519. */
import type { Host } from '../host.ts';
import {
  ED25519_BATCH_SIZES,
  inFlight,
  list,
  longMessageJobs,
  over,
  POOL,
  random,
} from '../inputs.ts';
import type { Case, Contender, Jobs } from '../measure.ts';

type Own = typeof import('../../src/entries/ed25519.ts');
type Bare = typeof import('../../src/entries/noble.ts');

const seed = (): Uint8Array => random(32);

function ownJobs({ ed25519 }: Own): Jobs {
  const signer = ed25519.keygen();
  const signed = (keys = ed25519.keygen(), message = seed()) => ({
    message,
    signature: ed25519.sign(message, keys.secretKey),
    publicKey: keys.publicKey,
  });
  const batch =
    <T>(
      items: number,
      against: string | string[],
      make: (i: number) => T,
      use: (all: T[]) => unknown,
    ) =>
    (): Case => {
      const lists = list(Math.ceil(POOL / items), () => list(items, make));
      return { run: (i) => use(lists[i % lists.length] as T[]), items, against };
    };
  const verifying = (items: number, make = (_: number) => signed(), against = ['verify']) =>
    batch(items, against, make, (all) => ed25519.verifyMany(all));
  const prepared = ed25519.prepare(signer.publicKey);
  const spoiled = () => ({ ...signed(), message: seed() });
  return {
    'ed25519 keygen': over(seed, (bytes) => ed25519.keygen(bytes), { against: 'keygen' }),
    'ed25519 sign': over(seed, (m) => ed25519.sign(m, signer.secretKey), { against: 'sign' }),
    'ed25519 verify': over(signed, (s) => ed25519.verify(s.signature, s.message, s.publicKey), {
      against: 'verify',
    }),
    'ed25519 verify, prepared key': over(
      () => signed(signer),
      (s) => ed25519.verify(s.signature, s.message, prepared),
      { against: 'verify' },
    ),
    'ed25519 prepare': over(signed, (s) => ed25519.prepare(s.publicKey)),
    'ed25519 keygenMany of 1000': batch(1000, 'keygen', seed, (all) => ed25519.keygenMany(all)),
    'ed25519 signMany of 1000': batch(1000, 'sign', seed, (all) =>
      ed25519.signMany(all, signer.secretKey),
    ),
    ...Object.fromEntries(
      ED25519_BATCH_SIZES.map((items) => [
        `ed25519 verifyMany of ${items}`,
        verifying(items, () => signed(), [`verifyMany of ${items}`, 'verify']),
      ]),
    ),
    'ed25519 verifyMany, one signer': verifying(1000, () => signed(signer), [
      'verifyMany, one signer',
      'verify',
    ]),
    'ed25519 verifyMany, one in 1000 bad': verifying(1000, (i) =>
      i === 777 ? spoiled() : signed(),
    ),
    'ed25519 verifyMany, all bad': verifying(1000, spoiled),
    'ed25519 signAsync, 1000 in flight': () => ({
      ...inFlight(1000, () => ed25519.signAsync(signer.publicKey, signer.secretKey)),
      against: 'sign',
    }),
    'ed25519 verifyAsync, 1000 in flight': () => {
      const all = list(1000, () => signed());
      const start = (i: number): Promise<boolean> => {
        const { signature, message, publicKey } = all[i] as ReturnType<typeof signed>;
        return ed25519.verifyAsync(signature, message, publicKey);
      };
      return { ...inFlight(1000, start), against: 'verify' };
    },
    ...longMessageJobs(
      (message) => ed25519.sign(message, signer.secretKey),
      (signature, message) => ed25519.verify(signature, message, signer.publicKey),
    ),
  };
}

function bareJobs({ ed25519, x25519 }: Bare): Jobs {
  const own = seed();
  const signed = (keys = ed25519.keygen(), message = seed()) => ({
    message,
    signature: ed25519.sign(message, keys.secretKey),
    publicKey: keys.publicKey,
  });
  return {
    'noble entry: sign': over(seed, (message) => ed25519.sign(message, own), { against: 'sign' }),
    'noble entry: verify': over(
      signed,
      (s) => ed25519.verify(s.signature, s.message, s.publicKey),
      {
        against: 'verify',
      },
    ),
    'noble entry: getSharedSecret': over(seed, (peer) => x25519.getSharedSecret(own, peer), {
      against: 'getSharedSecret',
    }),
  };
}

export async function ed25519Contenders(host: Host): Promise<Contender[]> {
  const own = await host.load<Own>('ed25519', (api) => api.ed25519.backend());
  const bare = await host.load<Bare>('noble', (api) => [api.ed25519.keygen(), api.x25519.keygen()]);
  return [
    ...own.map(([name, api]) => ({ name, ours: true, jobs: ownJobs(api) })),
    ...bare.map(([name, api]) => ({ name, ours: true, jobs: bareJobs(api) })),
  ];
}
