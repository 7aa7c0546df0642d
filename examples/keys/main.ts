/** Makes a key file, or reads one, and prints its public key. */
import { bytesToHex, ecdh, schnorr } from 'curve9767';
import { command } from '../command.ts';
import { createKeyFile, readKeyFile } from './file.ts';

await command(([verb, path, kind = 'schnorr', ...extra]) => {
  const open = verb === 'new' ? createKeyFile : verb === 'public' && readKeyFile;
  const family = kind === 'ecdh' ? ecdh : kind === 'schnorr' && schnorr;
  if (!open || !path || !family || extra.length)
    throw new Error('Usage: node examples/keys/main.ts new|public KEY_FILE [schnorr|ecdh]');
  console.log(bytesToHex(open<string>(path, family).publicKey));
});
