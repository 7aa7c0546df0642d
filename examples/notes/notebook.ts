/**
 * The whole cryptographic layer of a notes app. Everything that it stores or sends is an age file:
 * the secret key under the user's passphrase, and each note to that key.
 */
import { type AgeEncryptOptions, age, type KeyPair } from 'curve9767/age';
import { x25519 } from 'curve9767/montgomery';
import { type Entries, readEntries, readEntry, writeEntries } from './database.ts';

const files = age(x25519);
const IDENTITY_KEY = 'identity';
const NOTE_PREFIX = 'note/';

const encodeText = (text: string): Uint8Array => new TextEncoder().encode(text);
const decodeText = (bytes: Uint8Array): string =>
  new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);

interface Identity extends KeyPair<'x25519'> {
  /** The secret key, encrypted with the passphrase. `age -d -i` accepts this file. */
  readonly file: Uint8Array;
}

const getRecipient = ({ publicKey }: Identity): string =>
  x25519.exportPublicKey(publicKey, { format: 'age' });

async function createIdentity(passphrase: string): Promise<Identity> {
  const pair = x25519.keygen();
  const plaintext = encodeText(pair.secretKey.export({ format: 'age' }));
  const file = await files.encrypt(plaintext, { passphrase }).finally(() => plaintext.fill(0));
  return { ...pair, file };
}

async function decryptIdentity(file: Uint8Array, passphrase: string): Promise<Identity> {
  const plaintext = await files.decrypt(file, { passphrase });
  try {
    return { ...x25519.importKey(plaintext), file };
  } finally {
    plaintext.fill(0);
  }
}

export class Notebook {
  readonly #name: string;
  #identity: Identity;

  private constructor(name: string, identity: Identity) {
    this.#name = name;
    this.#identity = identity;
  }

  /** Creates the key on the first visit. Later, a wrong passphrase rejects. */
  static open(name: string, passphrase: string): Promise<Notebook> {
    return navigator.locks.request(name, async () => {
      const file = await readEntry(name, IDENTITY_KEY);
      if (file) return new Notebook(name, await decryptIdentity(file, passphrase));
      const identity = await createIdentity(passphrase);
      await writeEntries(name, new Map([[IDENTITY_KEY, identity.file]]));
      return new Notebook(name, identity);
    });
  }

  /** The public key, which other users pass to `shareNote`. */
  get recipient(): string {
    return getRecipient(this.#identity);
  }

  /** Excludes other tabs, so that no note is saved to a key that one of them has replaced. */
  #runLocked<T>(action: () => Promise<T>): Promise<T> {
    return navigator.locks.request(this.#name, async () => {
      const storedFile = await readEntry(this.#name, IDENTITY_KEY);
      if (indexedDB.cmp(storedFile ?? '', this.#identity.file))
        throw new Error('Another tab rotated the key: open the notebook again');
      return action();
    });
  }

  #decrypt(file: Uint8Array): Promise<Uint8Array> {
    return files.decrypt(file, { identities: [this.#identity.secretKey] });
  }

  saveNote(title: string, text: string): Promise<void> {
    return this.#runLocked(async () => {
      const file = await files.encrypt(encodeText(text), { recipients: [this.recipient] });
      await writeEntries(this.#name, new Map([[NOTE_PREFIX + title, file]]));
    });
  }

  loadNote(title: string): Promise<string> {
    return this.#runLocked(async () => {
      const file = await readEntry(this.#name, NOTE_PREFIX + title);
      if (!file) throw new Error(`No note has the title ${title}`);
      return decodeText(await this.#decrypt(file));
    });
  }

  /** Returns one armored file, which each recipient can pass to `receiveNote`. */
  async shareNote(title: string, recipients: readonly string[]): Promise<string> {
    const plaintext = encodeText(await this.loadNote(title));
    return decodeText(await files.encrypt(plaintext, { recipients, armor: true }));
  }

  /** An age file does not identify its sender. */
  async receiveNote(title: string, armor: string): Promise<void> {
    await this.saveNote(title, decodeText(await this.#decrypt(encodeText(armor))));
  }

  /** Encrypts every note to a new key, in one transaction. Files for the old key no longer open. */
  rotateKey(newPassphrase: string): Promise<void> {
    return this.#runLocked(async () => {
      const identity = await createIdentity(newPassphrase);
      const recipients = [getRecipient(identity)];
      const entries: Entries = new Map([[IDENTITY_KEY, identity.file]]);
      for (const [key, file] of await readEntries(this.#name, NOTE_PREFIX))
        entries.set(key, await files.encrypt(await this.#decrypt(file), { recipients }));
      await writeEntries(this.#name, entries);
      this.#identity.secretKey.destroy();
      this.#identity = identity;
    });
  }

  /** Returns a file from which `age -d` prints every note as JSON. */
  createBackup(options: AgeEncryptOptions): Promise<Uint8Array> {
    return this.#runLocked(async () => {
      const notes: [title: string, text: string][] = [];
      for (const [key, file] of await readEntries(this.#name, NOTE_PREFIX))
        notes.push([key.slice(NOTE_PREFIX.length), decodeText(await this.#decrypt(file))]);
      return files.encrypt(encodeText(JSON.stringify(Object.fromEntries(notes))), options);
    });
  }

  /** Wipes the secret key, once the pending operations have finished. */
  close(): Promise<void> {
    return navigator.locks.request(this.#name, () => this.#identity.secretKey.destroy());
  }
}
