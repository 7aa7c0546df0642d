/** Signs a file or standard input, of any length, or verifies it. */
import { createReadStream } from 'node:fs';
import { bytesToHex, hexToBytes, schnorr } from 'curve9767';
import { command } from './command.ts';
import { readKeyFile } from './keys/file.ts';

const USAGE = `Usage: node examples/sign-stream.ts sign KEY_FILE [FILE]
       node examples/sign-stream.ts verify PUBLIC_KEY SIGNATURE [FILE]
Without a FILE, or with -, it reads standard input.`;

const piecesOf = (file = '-'): AsyncIterable<Uint8Array> =>
  file === '-' ? process.stdin : createReadStream(file);

await command(async ([verb, key, ...rest]) => {
  if (verb === 'sign' && key && rest.length <= 1) {
    const { secretKey } = readKeyFile(key);
    const signer = schnorr.createSign();
    for await (const piece of piecesOf(rest[0])) signer.update(piece);
    console.log(bytesToHex(signer.sign(secretKey)));
  } else if (verb === 'verify' && key && rest[0] && rest.length <= 2) {
    const claim = [hexToBytes(rest[0].trim()), hexToBytes(key.trim())] as const;
    const verifier = schnorr.createVerify();
    for await (const piece of piecesOf(rest[1])) verifier.update(piece);
    if (!verifier.verify(...claim)) throw new Error('Not signed by that key');
    console.log('Signed by that key');
  } else {
    throw new Error(USAGE);
  }
});
