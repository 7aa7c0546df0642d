/** Encrypts to a public key. A box does not say who sent it: see docs/encryption.md. */
import { type Bytes, type EcdhSecretKey, ecdh } from 'curve9767';
import { hpke } from 'curve9767/hpke';

const box = hpke(ecdh);
/** Names the purpose, so that a box made for another cannot be passed off as one of these. */
const options = { info: 'example box v2' };

export const encrypt = (message: Uint8Array, recipient: Uint8Array): Promise<Bytes> =>
  box.sealAsync(message, recipient, options);

/** Rejects if the box was changed, or is for someone else. */
export const decrypt = (sealed: Uint8Array, secretKey: EcdhSecretKey): Promise<Bytes> =>
  box.openAsync(sealed, secretKey, options);
