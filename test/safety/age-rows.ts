/** The functions of `curve9767/age`, for protocols.ts. */
import * as model from '../support/age.ts';
import { seeded } from '../support/apis.ts';

const PLAINTEXT = seeded('plaintext', 5000);
const createFile = (stanza) =>
  new Uint8Array(
    model.createFile(model.createHeader(stanza), [model.encryptChunk(PLAINTEXT, 0, true)]),
  );
const [KEY_FILE, PASSPHRASE_FILE] = [model.createX25519Stanza(), model.createScryptStanza()].map(
  createFile,
);

export function createAgeRows({ age, x25519 }) {
  const files = age(x25519);
  const getRecipients = () => ({ recipients: [model.RECIPIENT] });
  const getIdentities = () => ({ identities: [x25519.keygen(model.SECRET).secretKey] });
  const getPassphrase = () => ({ passphrase: new TextEncoder().encode(model.PASSPHRASE) });
  return {
    'age.encrypt': () => [files, PLAINTEXT.slice(), { ...getRecipients(), armor: true }],
    'age.encrypt with a passphrase': () => [
      files,
      PLAINTEXT.slice(),
      { ...getPassphrase(), workFactor: 10 },
    ],
    'age.decrypt': () => [files, KEY_FILE.slice(), getIdentities()],
    'age.decrypt armor': () => [
      files,
      new TextEncoder().encode(model.formatArmor(KEY_FILE)),
      getIdentities(),
    ],
    'age.decrypt with a passphrase': () => [files, PASSPHRASE_FILE.slice(), getPassphrase()],
    'age.encryptStream': () => [files, getRecipients()],
    'age.decryptStream': () => [files, { ...getIdentities(), ...getPassphrase() }],
  };
}
