/** Encrypting a message or a file as an age file. A message is armored, so that it can be copied. */
import type { AgeEncryptOptions } from 'curve9767/age';
import { formatRecipient } from '../../src/cli/encryption-keys.ts';
import { collectBlob } from './blob.ts';
import { element, on } from './dom.ts';
import { FileField, setFieldError, TextField } from './fields.ts';
import { ageFiles, isPostQuantum, parseRecipients } from './keys.ts';
import { createResultBox } from './results.ts';
import { Panel, type Read } from './work.ts';

interface Protection {
  readonly options: AgeEncryptOptions;
  /** Completes the sentence "Encrypted FILE …". */
  readonly description: string;
}

function rejectField(id: string, message: string): undefined {
  if (element(id).ariaInvalid !== 'true') setFieldError(id, message);
  element(id).focus();
}

function readPassphrase(): Protection | undefined {
  const passphrase = element<HTMLInputElement>('passphrase').value;
  if (!passphrase) return rejectField('passphrase', 'type a passphrase first');
  if (passphrase !== element<HTMLInputElement>('passphrase-repeat').value)
    return rejectField('passphrase-repeat', 'the two passphrases differ');
  return { options: { passphrase }, description: 'with the passphrase' };
}

export function setUpSending(): void {
  const panel = new Panel('send');
  const showSealed = createResultBox('sealed', 'the encrypted result');
  const message = element<HTMLTextAreaElement>('message');
  const passphraseMode = element<HTMLInputElement>('use-passphrase');
  function clearResult(): void {
    panel.setStatus('');
    showSealed();
  }

  const recipients = new TextField('recipient', parseRecipients, clearResult, (keys, text) =>
    [text, ...keys.map(formatRecipient)].join('\n').trim(),
  );
  function readRecipients(): Protection | undefined {
    const keys = recipients.value;
    if (!keys) return rejectField('recipient', 'paste a public key here first');
    const count = keys.length === 1 ? '1 recipient' : `${keys.length} recipients`;
    const security = keys.every(isPostQuantum) ? 'post-quantum' : 'classical, not post-quantum';
    return {
      options: { recipients: keys.map(formatRecipient) },
      description: `to ${count} (${security})`,
    };
  }

  for (const id of ['use-recipients', 'use-passphrase']) on(id, 'change', clearResult);
  const passphraseIds = ['passphrase', 'passphrase-repeat'];
  for (const id of passphraseIds) {
    on(id, 'input', () => {
      for (const fieldId of passphraseIds) setFieldError(fieldId);
      clearResult();
    });
  }

  function onFileChange(): void {
    element('plain-file-remove').hidden = !chosen.file;
    clearResult();
  }
  const chosen = new FileField('plain-file', onFileChange, 'message');
  on('plain-file-remove', 'click', () => {
    chosen.file = undefined;
    onFileChange();
    message.focus();
  });
  // A chosen file takes precedence, so the message does not affect its result.
  on('message', 'input', () => chosen.file || clearResult());

  on('encrypt', 'click', () => {
    const { file } = chosen;
    clearResult();
    const protection = passphraseMode.checked ? readPassphrase() : readRecipients();
    if (!protection) return;
    if (!file && !message.value) return panel.showOutcome('Write a message, or choose a file.');
    const encrypt = async (read: Read) => {
      const encryption = ageFiles.encryptStream({ ...protection.options, armor: !file });
      const content = await collectBlob(
        read(file ?? new Blob([message.value])).pipeThrough(encryption),
      );
      const name = `${file?.name ?? 'message.txt'}.age`;
      return { content, name, text: file ? '' : await content.text() };
    };
    return panel.run('Encrypting…', encrypt, (result) => {
      showSealed(result);
      const note = file && message.value ? ' Your message is not included.' : '';
      const subject = file?.name ?? 'your message';
      return [`Encrypted ${subject} ${protection.description}.${note}`, 'good'];
    });
  });
}
