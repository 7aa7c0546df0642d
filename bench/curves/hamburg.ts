/** `curve9767/hamburg`, against the X25519 and Ed25519 of the main entry's peers. */

import type { Host } from '../host.ts';
import { over, random } from '../inputs.ts';
import type { Contender, Jobs } from '../measure.ts';

type Hamburg = typeof import('../../src/entries/hamburg.ts');

function jobsOf({ ecdh, schnorr }: Hamburg): Jobs {
  const [own, signer] = [ecdh.keygen().secretKey, schnorr.keygen()];
  const prepared = schnorr.prepare(signer.publicKey);
  const seed = (): Uint8Array => random(32);
  const peer = (): Uint8Array => ecdh.keygen().publicKey;
  const signed = ({ secretKey, publicKey } = schnorr.keygen(), message = seed()) => ({
    message,
    signature: schnorr.sign(message, secretKey),
    publicKey,
  });
  const ladder = { route: 'ladder' } as const;
  const verify = { against: 'verify' };
  return {
    'hamburg getSharedSecret': over(peer, (key) => ecdh.getSharedSecret(own, key), {
      against: 'getSharedSecret',
    }),
    'hamburg keygen': over(seed, schnorr.keygen, { against: 'keygen' }),
    'hamburg sign': over(seed, (message) => schnorr.sign(message, signer.secretKey), {
      against: 'sign',
    }),
    'hamburg verify': over(
      signed,
      (s) => schnorr.verify(s.signature, s.message, s.publicKey),
      verify,
    ),
    'hamburg verify, prepared key': over(
      () => signed(signer),
      (s) => schnorr.verify(s.signature, s.message, prepared),
      verify,
    ),
    'hamburg verify, ladder': over(
      signed,
      (s) => schnorr.verify(s.signature, s.message, s.publicKey, ladder),
      verify,
    ),
    'hamburg prepare': over(peer, schnorr.prepare),
  };
}

export async function hamburgContenders(host: Host): Promise<Contender[]> {
  const copies = await host.load<Hamburg>('hamburg', ({ ecdh }) => ecdh.backend());
  // Both WebAssembly back ends run the same module.
  return copies
    .filter(([name]) => name !== 'wasm-scalar')
    .map(([name, api]) => ({ name, ours: true, jobs: jobsOf(api) }));
}
