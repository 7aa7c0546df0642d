/** Signing a file, as `curve9767 sign` does. */
import { schnorr } from 'curve9767';
import { formatSignature } from '../../src/cli/key-files.ts';
import { element, on } from './dom.ts';
import { FileField } from './fields.ts';
import { SIGNING_KEYS } from './keys.ts';
import { setUpOwnKey } from './own-key.ts';
import { createResultBox } from './results.ts';
import type { Claim } from './verify.ts';
import { computeDigest, Panel } from './work.ts';

export async function setUpSigning(check: (claim: Claim) => void): Promise<void> {
  const [panel, showSignature] = [new Panel('sign'), createResultBox('made', 'the signature')];
  let claim: Claim | undefined;
  function set(made?: Claim): void {
    claim = made;
    showSignature(made && { text: made.signature, name: `${made.file.name}.sig` });
    element<HTMLButtonElement>('hand-over').disabled = !made;
  }
  function changed(): void {
    panel.setStatus('');
    set();
  }
  set(); // Firefox restores a button's disabled state across a reload
  const chosen = new FileField('sign-file', changed);
  const getKeys = await setUpOwnKey('signer', SIGNING_KEYS, changed);

  on('sign', 'click', () => {
    const { file } = chosen;
    set();
    if (!file) return panel.showOutcome('Choose a file first.');
    return panel.run(
      'Signing…',
      (read) => computeDigest(read(file)),
      (digest) => {
        const { secretKey, publicKey } = getKeys();
        const signature = formatSignature(
          schnorr.signDigest(digest, secretKey, { hash: 'sha256' }),
        );
        set({ file, signature, author: schnorr.exportPublicKey(publicKey) });
        return [`Signed ${file.name}.`, 'good'];
      },
    );
  });
  on('hand-over', 'click', () => claim && check(claim));
}
