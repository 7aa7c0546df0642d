/** Checking a file, as `curve9767 verify` does. It uses no secret key. */
import { schnorr } from 'curve9767';
import { formatSignature } from '../../src/cli/key-files.ts';
import { element, on } from './dom.ts';
import { FileField, TextField } from './fields.ts';
import { parseSignature, parseVerificationKey } from './keys.ts';
import { computeDigest, Panel, type Read } from './work.ts';

export interface Claim {
  readonly file: File;
  readonly author: string;
  readonly signature: string;
}

/** The same file with the lowest bit of its first byte flipped. An empty one gains a byte. */
async function withChangedByte(file: Blob): Promise<Blob> {
  const [first = 0] = await file.slice(0, 1).bytes();
  return new Blob([Uint8Array.of(first ^ 1), file.slice(1)]);
}

/** Gives what fills the panel with a claim. */
export function setUpVerifying(): (claim: Claim) => void {
  const panel = new Panel('verify');
  const tamper = element<HTMLInputElement>('tamper');

  const author = new TextField('author', parseVerificationKey, refresh, (publicKey) =>
    schnorr.exportPublicKey(publicKey),
  );
  const signature = new TextField('signature', parseSignature, refresh, formatSignature);
  const chosen = new FileField('verify-file', () => {
    tamper.checked = false;
    refresh();
  });

  function refresh(): void {
    const [{ file }, { value: key }, { value: signed }] = [chosen, author, signature];
    if (!file || !key || !signed) {
      const missing = Object.entries({
        'the file': file,
        'a public key': key,
        'a signature': signed,
      }).filter(([, given]) => !given);
      panel.setStatus(
        `To check it, give ${new Intl.ListFormat('en').format(missing.map(([name]) => name))}.`,
      );
      return;
    }
    const hash = async (read: Read): Promise<Uint8Array> =>
      computeDigest(read(tamper.checked ? await withChangedByte(file) : file));
    panel.run('Checking…', hash, (digest) =>
      schnorr.verifyDigest(signed, digest, key, { hash: 'sha256' })
        ? [`✓ Valid: this key signed ${file.name}.`, 'good']
        : ['✗ Not valid: the file was changed, or this key did not sign it.', 'bad'],
    );
  }

  on('tamper', 'change', refresh);
  refresh();
  return (claim) => {
    [chosen.file, author.text, signature.text] = [claim.file, claim.author, claim.signature];
    tamper.checked = false;
    tamper.focus();
    refresh();
  };
}
