/** age files, against the package age-encryption. */
import { Decrypter, Encrypter } from 'age-encryption';
import type { Age } from '../../src/entries/age.ts';
import type { X25519 } from '../../src/entries/montgomery.ts';
import type { Host } from '../host.ts';
import { list, random } from '../inputs.ts';
import type { Contender, Jobs } from '../measure.ts';

type AgeApi = typeof import('../../src/entries/age.ts');
type Run = (input: Uint8Array) => Promise<Uint8Array>;

/** Each method does what a program would do once, and returns the call to time. */
interface Implementation {
  createEncrypt(recipients: string[]): Run;
  createDecrypt(identity: string): Run;
  createPassphraseEncrypt(passphrase: string): Run;
}

const SIZES = { '1 KiB': 2 ** 10, '16 MiB': 2 ** 24 };
const RECIPIENT_COUNT = 100;

function createJobs(x25519: X25519, implementation: Implementation): Jobs {
  const createRecipient = (pair = x25519.keygen()): string =>
    x25519.exportPublicKey(pair.publicKey, { format: 'age' });
  const createCase = (run: Run, input: Uint8Array) => ({
    run: () => run(input),
    awaited: true,
    warmUp: 200,
  });
  const jobs: Record<string, Jobs[string]> = {};
  for (const [size, length] of Object.entries(SIZES)) {
    jobs[`age, encrypt ${size}`] = () =>
      createCase(implementation.createEncrypt([createRecipient()]), random(length));
    jobs[`age, decrypt ${size}`] = async () => {
      const pair = x25519.keygen();
      const file = await implementation.createEncrypt([createRecipient(pair)])(random(length));
      return createCase(
        implementation.createDecrypt(pair.secretKey.export({ format: 'age' })),
        file,
      );
    };
  }
  jobs[`age, encrypt to ${RECIPIENT_COUNT} recipients`] = () =>
    createCase(
      implementation.createEncrypt(list(RECIPIENT_COUNT, () => createRecipient())),
      random(1024),
    );
  jobs['age, scrypt with 256 MiB'] = () =>
    createCase(implementation.createPassphraseEncrypt('passphrase'), random(1024));
  return jobs;
}

const BASELINE: Implementation = {
  createEncrypt(recipients) {
    const encrypter = new Encrypter();
    for (const recipient of recipients) encrypter.addRecipient(recipient);
    return (plaintext) => encrypter.encrypt(plaintext);
  },
  createDecrypt(identity) {
    const decrypter = new Decrypter();
    decrypter.addIdentity(identity);
    return (file) => decrypter.decrypt(file);
  },
  createPassphraseEncrypt(passphrase) {
    const encrypter = new Encrypter();
    encrypter.setPassphrase(passphrase);
    return (plaintext) => encrypter.encrypt(plaintext);
  },
};

const createImplementation = (x25519: X25519, files: Age): Implementation => ({
  createEncrypt: (recipients) => (plaintext) => files.encrypt(plaintext, { recipients }),
  createDecrypt(identity) {
    const identities = [x25519.importKey(identity).secretKey];
    return (file) => files.decrypt(file, { identities });
  },
  createPassphraseEncrypt: (passphrase) => (plaintext) => files.encrypt(plaintext, { passphrase }),
});

export async function createAgeImplementations(host: Host): Promise<Contender[]> {
  const curves = await host.load<{ x25519: X25519 }>('montgomery', (api) => api.x25519.backend());
  const anyCurve = curves[0]?.[1].x25519 as X25519;
  const recipients = [anyCurve.exportPublicKey(anyCurve.keygen().publicKey)];
  // `encrypt` loads its back ends before it returns.
  const apis = new Map(
    await host.load<AgeApi>('age', (api) => api.age(anyCurve).encrypt(random(0), { recipients })),
  );
  return [
    ...curves.map(([name, { x25519 }]) => {
      const files = (apis.get(name) as AgeApi).age(x25519);
      return { name, ours: true, jobs: createJobs(x25519, createImplementation(x25519, files)) };
    }),
    { name: 'age-encryption', jobs: createJobs(anyCurve, BASELINE) },
  ];
}
