/** Keys, data, a signature and ciphertexts for the command's tests, all made by the library. */
import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { ecdh, schnorr } from 'curve9767';
import { hpke } from 'curve9767/hpke';

const signer = schnorr.keygen(new Uint8Array(32).fill(1));
const recipient = ecdh.keygen(new Uint8Array(32).fill(2));
const transformBytes = (stream, bytes) => buffer(new Blob([bytes]).stream().pipeThrough(stream));

export const sealBytes = (bytes) =>
  transformBytes(hpke(ecdh).sealStream(recipient.publicKey), bytes);
export const openSealed = (bytes) =>
  transformBytes(hpke(ecdh).openStream(recipient.secretKey), bytes);

export const DATA = createHash('shake128', { outputLength: 2 ** 21 + 77 }).digest();
export const SIGNATURE = Buffer.from(
  schnorr.signDigest(createHash('sha256').update(DATA).digest(), signer.secretKey, {
    hash: 'sha256',
  }),
);

/** The files that are small enough to snapshot in every test. */
export const SMALL_FILES = {
  's.key': signer.secretKey.export(),
  's.pub': schnorr.exportPublicKey(signer.publicKey),
  'e.key': recipient.secretKey.export(),
  'e.pub': ecdh.exportPublicKey(recipient.publicKey),
  'data.sig': `curve9767-sha256-signature1-${SIGNATURE.toString('hex')}\n`,
  hello: 'hello\n',
  'hello.box': await sealBytes('hello\n'),
};
export const FILES = { ...SMALL_FILES, data: DATA, 'data.box': await sealBytes(DATA) };
