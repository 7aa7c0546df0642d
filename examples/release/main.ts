/**
 * `node examples/release/main.ts FILE`: three processes make a key together, and two of them sign the
 * file. It writes FILE.sig and prints the public key, for `curve9767 verify`. It sees no secret.
 */
import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { schnorr } from 'curve9767';
import { frost } from 'curve9767/frost';
import { command } from '../command.ts';
import { digestOf } from './digest.ts';
import type { Steps } from './signer.ts';

/**
 * The signers trust this process, which started them, to say who sent each message. In key generation
 * a relay that lied could take the key, so separate machines need a Noise session with each other.
 */
const ask = <S extends keyof Steps>(
  signers: ChildProcess[],
  step: S,
  argsOf: (i: number) => Parameters<Steps[S]>,
): Promise<Awaited<ReturnType<Steps[S]>>[]> =>
  Promise.all(
    signers.map(async (signer, i) => {
      signer.send([step, ...argsOf(i)]);
      return (await once(signer, 'message'))[0];
    }),
  );

await command(async ([path, ...more]) => {
  if (!path || more.length) throw new Error('Usage: node examples/release/main.ts FILE');
  const [digest, session] = [await digestOf(path), randomUUID()];
  const all = [1, 2, 3].map(() =>
    fork(new URL('signer.ts', import.meta.url), { serialization: 'advanced' }),
  );

  const announcements = await ask(all, 'announce', (i) => [session, i + 1]);
  const deals = await ask(all, 'deal', () => [announcements]);
  const confirmations = await ask(all, 'confirm', () => [deals]);
  const [text = ''] = await ask(all, 'finish', () => [confirmations]);
  const group = frost.importGroup(text);

  all.shift()?.disconnect(); // any two will do
  const commitments = await ask(all, 'commit', () => []);
  const parts = await ask(all, 'sign', () => [path, commitments]);
  for (const signer of all) signer.disconnect();

  const signature = frost.aggregateDigest(group, digest, commitments, parts, { hash: 'sha256' });
  writeFileSync(`${path}.sig`, signature, { flag: 'wx' });
  console.log(schnorr.exportPublicKey(group.publicKey));
});
