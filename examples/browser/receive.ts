/** Decrypting a message or a file. Nothing is shown until all of it is authentic. */
import { Curve9767Error, ecdh, type SecretKey } from 'curve9767';
import { hpke } from 'curve9767/hpke';
import { collectBlob } from './blob.ts';
import { decodeMessage, identifyCiphertext } from './ciphertext.ts';
import { element, show } from './dom.ts';
import { FileField, TextField } from './fields.ts';
import { ageFiles, ENCRYPTION_KEYS, isPostQuantum } from './keys.ts';
import { setUpOwnKey } from './own-key.ts';
import { createResultBox, type Result } from './results.ts';
import { type Outcome, Panel, type Read } from './work.ts';

const MAX_SHOWN_BYTES = 2 ** 20;

/** Resolves to an empty string if `content` is too long to show, or is not text. */
async function readShownText(content: Blob): Promise<string> {
  const text = content.size > MAX_SHOWN_BYTES ? '' : await content.text();
  return /[\0\ufffd]/.test(text) ? '' : text;
}

export async function setUpReceiving(): Promise<void> {
  const panel = new Panel('receive');
  const showOpened = createResultBox('opened', 'the decrypted result');
  const [passphraseForm, passphraseInput] = [
    element('unlock'),
    element<HTMLInputElement>('unlock-passphrase'),
  ];
  const loadingKeys = setUpOwnKey('reader', ENCRYPTION_KEYS, () => {
    showKeySecurity();
    refresh();
  });
  /** Both inputs keep their content, and the one that changed last is decrypted. */
  let isTextSelected = false;
  const pasted = new TextField(
    'ciphertext',
    (text, name) => new File([decodeMessage(text as string, name)], 'message.txt.age'),
    () => {
      isTextSelected = element<HTMLTextAreaElement>('ciphertext').value.trim() !== '';
      refresh();
    },
  );
  function onFileChange(): void {
    isTextSelected = false;
    refresh();
  }
  const chosen = new FileField('sealed-file', onFileChange, 'ciphertext');
  passphraseForm.addEventListener('submit', (event) => {
    event.preventDefault();
    refresh(passphraseInput.value);
  });

  async function showKeySecurity(): Promise<void> {
    const note = isPostQuantum((await loadingKeys)())
      ? 'A post-quantum key: ML-KEM-768 with a curve.'
      : 'A classical key. “Make a new key” generates a post-quantum one.';
    show('reader-note', note);
  }

  /** Resolves to the plaintext, the reason for a failure, or undefined if it needs a passphrase. */
  async function decryptFile(
    file: File,
    passphrase: string,
    read: Read,
  ): Promise<Result | string | undefined> {
    const ciphertext = await identifyCiphertext(file);
    if (typeof ciphertext === 'string') return ciphertext;
    const { format } = ciphertext;
    if (format === 'passphrase' && !passphrase) return undefined;
    const { algorithm, secretKey } = (await loadingKeys)();
    if (format === 'sealed' && algorithm.scheme !== ecdh)
      return 'It is for a Curve9767 key: drop that secret key file on your public key, above.';
    const decryption =
      format === 'sealed'
        ? hpke(ecdh).openStream(secretKey as SecretKey<'ecdh'>)
        : ageFiles.decryptStream(format === 'age' ? { identities: [secretKey] } : { passphrase });
    try {
      const content = await collectBlob(read(ciphertext.content).pipeThrough(decryption));
      const name = file.name.replace(/(?<=.)\.(age|box)$|$/, (end) => (end ? '' : '.decrypted'));
      return { content, name, text: await readShownText(content) };
    } catch (error) {
      if (!(error instanceof Curve9767Error) || error.code !== 'ERR_DECRYPTION_FAILED') throw error;
      if (format === 'sealed') return 'It is for another key, or it was changed or truncated.';
      if (error.message.includes('no identity matches')) return 'It is for another key.';
      return `${error.message.replace(/^[^:]*: (.)/, (_, first) => first.toUpperCase())}.`;
    }
  }

  /** Decrypts the selected input. `passphrase` is given only when its form is submitted. */
  function refresh(passphrase?: string): void {
    const file = isTextSelected ? pasted.value : chosen.file;
    const source = isTextSelected ? 'the pasted message' : file?.name;
    showOpened();
    panel.setStatus('');
    if (passphrase === undefined) {
      passphraseForm.hidden = true;
      passphraseInput.value = '';
    }
    if (!file) return;
    panel.run(
      'Decrypting…',
      (read) => decryptFile(file, passphrase ?? '', read),
      (result): Outcome => {
        if (result === undefined) {
          passphraseForm.hidden = false;
          return [`Type the passphrase of ${source}.`];
        }
        if (typeof result === 'string') return [`Could not decrypt ${source}. ${result}`, 'bad'];
        showOpened(result);
        return [`Decrypted ${source}.`, 'good'];
      },
    );
  }

  await showKeySecurity();
}
