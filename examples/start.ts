/** `npm start [file]`: a tour of the library, and its speed on this machine. */
import { diffieHellman, generateKeyPairSync } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { backend, bytesToHex, ecdh, hashToCurve, schnorr } from 'curve9767';
import { measure } from '../bench/measure.ts';
import { command } from './command.ts';

const show = (label: string, value: unknown): void => console.log(`${label.padEnd(14)}${value}`);

function exchangeKeys(): void {
  const [alice, bob] = [ecdh.keygen(), ecdh.keygen()];
  const options = { info: 'curve9767 tour' };
  show("Alice's key", bytesToHex(ecdh.deriveKey(alice.secretKey, bob.publicKey, options)));
  show("Bob's key", bytesToHex(ecdh.deriveKey(bob.secretKey, alice.publicKey, options)));
}

async function signFile(path: string): Promise<void> {
  const { secretKey, publicKey } = schnorr.keygen();
  const [signer, verifier] = [schnorr.createSign(), schnorr.createVerify()];
  for await (const piece of createReadStream(path)) {
    signer.update(piece);
    verifier.update(piece);
  }
  const signature = signer.sign(secretKey);
  show('File', path);
  show('Signature', bytesToHex(signature));
  show('Verified', verifier.verify(signature, publicKey));
}

async function race(): Promise<void> {
  const { secretKey, publicKey } = ecdh.keygen();
  const x25519 = generateKeyPairSync('x25519');
  const contenders = [
    {
      name: 'curve9767',
      ours: true,
      jobs: { ecdh: () => ({ run: () => ecdh.getSharedSecret(secretKey, publicKey) }) },
    },
    { name: 'node:crypto', jobs: { ecdh: () => ({ run: () => diffieHellman(x25519) }) } },
  ];
  const [result] = await measure(contenders, { filter: '', rounds: 31 }, () => {});
  const [ours = Number.NaN, theirs = Number.NaN] =
    result?.timings.map(({ median }) => median) ?? [];
  const ratio = (theirs / ours).toFixed(2);
  show(
    'Key exchange',
    `${ours.toFixed(1)} µs, ${ratio} times the speed of node:crypto's X25519 (${theirs.toFixed(1)} µs)`,
  );
}

await command(async ([file, ...extra]) => {
  if (extra.length) throw new Error('Usage: npm start [-- FILE]');
  // npm runs scripts from the package's folder, and says where the user was.
  const readme = fileURLToPath(new URL('../README.md', import.meta.url));
  const path = resolve(process.env.INIT_CWD ?? '.', file ?? readme);
  exchangeKeys();
  await signFile(path);
  show(
    'Hash to curve',
    hashToCurve(new TextEncoder().encode('hello'), { DST: 'curve9767 tour' }).toHex(),
  );
  show('Back end', `${backend().name} (${backend().reason})`);
  await race();
});
