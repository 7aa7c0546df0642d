/** The subpaths' functions, with one curve for each file of TypeScript that they share. */
import { copiesOf } from '../support/curves.ts';

/** Each subpath, and its objects that have keys. */
export const FAMILIES = {
  montgomery: ['x25519'],
  nist: ['p256'],
  curve13318: ['ecdh'],
  hamburg: ['ecdh', 'schnorr'],
  ed25519: ['ed25519'],
};

/** Maps 'subpath.object' to that object, on this back end if the subpath can run on it. */
export const familiesOn = (backend) =>
  Object.fromEntries(
    Object.entries(FAMILIES).flatMap(([entry, names]) => {
      const copies = Object.fromEntries(copiesOf(entry));
      const api = copies[backend] ?? copies['wasm-scalar'];
      return names.map((name) => [`${entry}.${name}`, api[name]]);
    }),
  );

/** As catalogue.ts has it for the main entry. A function that this does not know is an error. */
export function subpathCatalogue(entry, api) {
  const secret = () => Uint8Array.from({ length: 32 }, (_, i) => 32 - i);
  const long = () => new Uint8Array(17_000).fill(3);
  const rows = {};
  for (const name of FAMILIES[entry]) {
    const family = api[name];
    const key = () => family.keygen(secret()).secretKey;
    const publicKey = () => family.getPublicKey(key());
    const options = (of, value) => (entry === of ? [value] : []);
    const isStandard = /\d/.test(name);
    const claim = () => ({
      signature: family.sign(long(), key()),
      message: long(),
      publicKey: publicKey(),
    });
    const argumentsOf = {
      keygen: () => [secret()],
      keygenMany: () => [[secret(), secret()]],
      importKey: () => [key().export(isStandard ? { format: 'pkcs8' } : undefined)],
      exportPublicKey: () => [publicKey(), { format: isStandard ? 'spki' : 'text' }],
      importPublicKey: () => [
        isStandard ? family.exportPublicKey(publicKey(), { format: 'spki' }) : publicKey(),
      ],
      getPublicKey: () => [key()],
      isValidPublicKey: () => [publicKey()],
      getSharedSecret: () => [key(), publicKey(), ...options('hamburg', { length: 40 })],
      getSharedSecretAsync: () => [key(), publicKey()],
      getSharedSecrets: () => [
        [key(), key()],
        [publicKey(), publicKey()],
      ],
      scalarMult: () => [secret(), publicKey(), ...options('nist', { route: 'edwards' })],
      sign: () => [long(), key(), ...options('hamburg', { extraEntropy: secret() })],
      signAsync: () => [long(), key()],
      signMany: () => [
        [secret(), secret()],
        [key(), key()],
      ],
      verify: () => [...Object.values(claim()), ...options('hamburg', { route: 'ladder' })],
      verifyAsync: () => Object.values(claim()),
      verifyMany: () => [[claim(), claim()]],
      prepare: () => [publicKey()],
    };
    for (const method of Object.keys(family).filter((key) => !/^(backend|lengths)$/.test(key))) {
      rows[`${name}.${method}`] = () => [family, ...argumentsOf[method]()];
    }
    if (api.scalarMult) rows['api.scalarMult'] = () => [api, ...argumentsOf.scalarMult()];
  }
  return rows;
}

/** The same for curve9767/noble. */
export function nobleCatalogue({ ed25519, x25519 }) {
  const secret = () => Uint8Array.from({ length: 32 }, (_, i) => 32 - i);
  const long = () => new Uint8Array(2000).fill(3);
  return {
    'x25519.getPublicKey': () => [x25519, secret()],
    'x25519.getSharedSecret': () => [x25519, secret(), secret()],
    'ed25519.getPublicKey': () => [ed25519, secret()],
    'utils.toMontgomery': () => [ed25519.utils, ed25519.getPublicKey(secret())],
    'utils.toMontgomerySecret': () => [ed25519.utils, secret()],
    'ed25519.sign': () => [ed25519, long(), secret(), {}],
    'ed25519.verify': () => [
      ed25519,
      ed25519.sign(long(), secret()),
      long(),
      ed25519.getPublicKey(secret()),
      { zip215: false },
    ],
  };
}
