/** The demo's tests of encrypted formats: age files, and what version 0.2.0 wrote. */
import { readFileSync } from 'node:fs';
import * as typage from 'age-encryption';
import { expect, test } from 'vitest';
import { findProgram } from '../../scripts/programs.ts';
import { IDENTITY, PASSPHRASE, RECIPIENT } from '../support/age.ts';
import { describeWith } from '../support/needs.ts';
import { expectSuccess, LARGE, ok, path, read, write } from './demo-workspace.ts';

const RELEASED = JSON.parse(readFileSync('test/vectors/demo-0.2.json', 'utf8'));

/** Wraps and quotes `text` as a reply by mail does. */
const quoteAsMail = (text) => text.replace(/.{1,50}/g, '> $&\r\n');

function decryptWithTypage(file, method, credential) {
  const decrypter = new typage.Decrypter();
  decrypter[method](credential);
  return decrypter.decrypt(file);
}

/** Runs in the page. The next `blob()` fails as it does in Chromium's private window above 2 GiB. */
function simulateFullBlobStorage() {
  const { blob } = Response.prototype;
  Response.prototype.blob = async function () {
    Response.prototype.blob = blob;
    const reader = this.body.getReader();
    await reader.read();
    await reader.cancel();
    throw new TypeError('Failed to fetch');
  };
}

/** `open` resolves to a tab with empty storage. */
export function defineEncryptionTests(open) {
  test('encrypts a large file to several post-quantum recipients, and reports full storage', async () => {
    const { page, choose, click, drop, paste, property, shows, saved, value } = await open();
    const identity = await typage.generateHybridIdentity();
    const [own, other] = [await value('reader'), await typage.identityToRecipient(identity)];
    expect(own).toMatch(/^age1pq1/);
    await paste('recipient', quoteAsMail(`${own}\n${own}`));
    await drop('recipient', { 'other.pub': `# other\n${other}\n` });
    await expect.poll(() => value('recipient'), { timeout: 30_000 }).toContain(other);
    await choose('plain-file', path('large.bin'));
    await shows('plain-file-name', 'large.bin, 13,000,001 bytes');
    await page.evaluate(simulateFullBlobStorage);
    await click('encrypt');
    await shows('send-status', 'cannot store a result of this size');
    expect(await property('sealed-save', 'disabled')).toBe(true);

    await page.evaluate(`globalThis.seen = new Set(), new MutationObserver(([{ target }]) =>
      seen.add(target.value)).observe(document.getElementById('send-progress'), { attributes: true })`);
    await click('encrypt');
    await shows('send-status', 'Encrypted large.bin to 2 recipients (post-quantum)');
    expect(await page.evaluate('seen.size')).toBeGreaterThan(10);
    const file = await saved('sealed-save', 'large.bin.age');
    expect(LARGE.equals(await decryptWithTypage(file, 'addIdentity', identity))).toBe(true);
    const ownIdentity = String(await saved('reader-keep', 'encrypt.key')).trim();
    expect(await typage.identityToRecipient(ownIdentity)).toBe(own);

    write('large.bin.age', file);
    await choose('sealed-file', path('large.bin.age'));
    await shows('receive-status', 'Decrypted');
    expect((await saved('opened-save', 'large.bin')).equals(LARGE)).toBe(true);
    write('truncated.age', file.subarray(0, 200_000));
    await choose('sealed-file', path('truncated.age'));
    await shows('receive-status', 'changed, truncated');
    expect(await property('opened-save', 'disabled')).toBe(true);
  });

  describeWith({ age: findProgram('age') }, 'with other software', () => {
    test('exchanges age files, for X25519 keys and for a passphrase', async () => {
      const { page, choose, click, drop, isInView, paste, shows, saved, value } = await open();
      await paste('recipient', `${RECIPIENT}\n${await value('reader')}`);
      await shows('recipient-error', 'both post-quantum');
      await paste('recipient', `${RECIPIENT}, ${read('encrypt.pub')}`);
      await paste('message', 'a note');
      await click('encrypt');
      await shows('send-status', '2 recipients (classical, not post-quantum)');
      write('message.txt.age', await saved('sealed-save', 'message.txt.age'));
      write('age.key', IDENTITY);
      expect(expectSuccess('age -d -i age.key message.txt.age')).toBe('a note');
      const command = await page.$eval('#decrypt-command', (node) => node.textContent);
      ok(`${command.replace('npx curve9767 ', '')} --force`);
      expect(read('message.txt', 'utf8')).toBe('a note');

      await drop('ciphertext', { 'a.age': expectSuccess(`age -a -r ${RECIPIENT} a.txt`) });
      await shows('receive-status', 'It is for another key');
      await drop('reader', { 'age.key': `# created by age-keygen\n${IDENTITY}\n` });
      await shows('receive-status', 'Decrypted a.age');
      expect([await value('opened'), await value('reader')]).toEqual(['first', RECIPIENT]);
      await shows('reader-note', 'A classical key');

      await click('use-passphrase');
      await paste('passphrase', PASSPHRASE);
      await click('encrypt');
      await shows('passphrase-repeat-error', 'The two passphrases differ');
      expect(await value('sealed')).toBe('');
      await paste('passphrase-repeat', PASSPHRASE);
      await click('encrypt');
      await shows('send-status', 'Encrypted your message with the passphrase');
      write('passphrase.age', await value('sealed'));
      write('passphrase.txt', PASSPHRASE);
      const options = '--passphrase-file passphrase.txt --out -';
      expect(String(ok(`decrypt passphrase.age ${options}`))).toBe('a note');

      const encrypter = new typage.Encrypter();
      encrypter.setPassphrase(PASSPHRASE);
      encrypter.setScryptWorkFactor(10);
      write('other.age', await encrypter.encrypt('from typage'));
      await choose('sealed-file', path('other.age'));
      await shows('receive-status', 'Type the passphrase of other.age');
      expect(await isInView('unlock')).toBe(true);
      for (const [passphrase, status] of [
        ['incorrect', 'The passphrase is incorrect'],
        [PASSPHRASE, 'Decrypted other.age'],
      ]) {
        await paste('unlock-passphrase', passphrase);
        await click('decrypt');
        await shows('receive-status', status);
      }
      expect(await value('opened')).toBe('from typage');
    });
  });

  test('opens the keys, files, messages and signatures of version 0.2.0', async () => {
    const { choose, drop, paste, shows, value } = await open();
    write('sample.txt.box', Buffer.from(RELEASED['sample.txt.box'], 'base64'));
    await choose('sealed-file', path('sample.txt.box'));
    await shows('receive-status', 'It is for a Curve9767 key');
    await drop('reader', { 'encrypt.key': RELEASED['encrypt.key'] });
    await shows('receive-status', 'Decrypted sample.txt.box');
    expect(await value('opened')).toBe(RELEASED['sample.txt']);
    expect(`${await value('reader')}\n`).toBe(RELEASED['encrypt.pub']);
    await paste('ciphertext', RELEASED.message);
    await shows('receive-status', 'Decrypted the pasted message');
    expect(await value('opened')).toBe('A message from version 0.2.0');
    await drop('sealed-file', { 'copied.txt': `\ufeff${quoteAsMail(RELEASED.message)}` });
    await shows('receive-status', 'Decrypted copied.txt');
    expect(await value('opened')).toBe('A message from version 0.2.0');

    await paste('author', RELEASED['sign.pub'].replace(/.{72}/, '$&\n'));
    await drop('signature', { 'sample.txt.sig': quoteAsMail(RELEASED['sample.txt.sig']) });
    await drop('verify-file', { 'sample.txt': RELEASED['sample.txt'] });
    await shows('verify-status', '✓ Valid');
    await drop('signer', { 'sign.key': RELEASED['sign.key'] });
    await expect.poll(() => value('signer'), { timeout: 30_000 }).toBe(RELEASED['sign.pub'].trim());
  });
}
