import { execSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hashToCurve, hexToBytes, Point } from 'curve9767';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { coefficientsOf } from '../../examples/browser/coefficients.ts';
import { startServer } from '../support/background.ts';
import { describeWith } from '../support/needs.ts';
import { createTestDirectory } from '../support/project.ts';
import { serveFiles } from '../support/site.ts';
import { pinnedTools } from '../support/tools.ts';
import { defineEncryptionTests } from './demo-encryption.ts';
import { BROWSERS, launch, visit } from './demo-page.ts';
import { ok, path, read, write } from './demo-workspace.ts';

test('the coefficients are those of x', () => {
  // Doubling G = (0, 32 z^14) gives x = 9 / (4 b) = 9 z^10 / 16384, as b = 2048 z^9 and z^19 = 2.
  const x = coefficientsOf(Point.BASE.double().toBytes());
  expect(x.map((value) => (value * 16384) % 9767)).toEqual(new Array(19).fill(0).with(10, 9));
  const highest = 1574n * (1n + 2n ** 11n + 2n ** 22n) + 124n * 2n ** 33n;
  const group = hexToBytes(highest.toString(16)).reverse();
  const bytes = Uint8Array.from([...new Array(6).fill([...group]).flat(), 0x26, 0x66]);
  expect(coefficientsOf(bytes)).toEqual(new Array(19).fill(9766));
});

/** Runs in the page. Stores `value` as the record `name` if given, and resolves to all records. */
function accessRecords(name, value) {
  return new Promise((resolve) => {
    indexedDB.open('curve9767-demo').onsuccess = ({ target: { result: database } }) => {
      const transaction = database.transaction('keys', 'readwrite');
      if (name) transaction.objectStore('keys').put(value, name);
      const reading = transaction.objectStore('keys').getAll();
      transaction.oncomplete = () => resolve(reading.result);
    };
  });
}

const getPublicKeys = ({ value }) => Promise.all([value('reader'), value('signer')]);
const POLL_OPTIONS = { timeout: 30_000 };

/** Clicks "Make a new key", and resolves to the new public key. */
async function replaceKey({ click, value }, id) {
  const previous = await value(id);
  await click(`${id}-new`);
  await expect.poll(() => value(id), POLL_OPTIONS).not.toBe(previous);
  return value(id);
}

/** Resolves to the files of the built page. Its own server only builds it: a plain host serves them. */
async function buildSite() {
  const directory = createTestDirectory();
  (await startServer('examples/browser/serve.ts', '--out', directory, '--port', '0')).stop();
  return readdirSync(directory).map((file) => [
    `/some/directory/${file}`,
    readFileSync(join(directory, file)),
  ]);
}
let files = null;

for (const [name, [program]] of Object.entries(BROWSERS)) {
  describeWith({ [name]: program, ...pinnedTools('consumers') }, `the demo in ${name}`, () => {
    let [browser, downloads] = [];
    const usedOrigins = new Set();

    /** Returns a function that opens a tab on a new origin, whose storage is empty. */
    async function createOrigin() {
      const site = await serveFiles(Object.fromEntries(files), '');
      onTestFinished(() => void site.close());
      if (usedOrigins.has(site.url)) return createOrigin();
      usedOrigins.add(site.url);
      return (preload) =>
        visit(browser, `${site.url}/some/directory/index.html`, downloads, preload);
    }
    const open = async (preload) => (await createOrigin())(preload);

    beforeAll(async () => {
      files ??= await buildSite();
      downloads = createTestDirectory();
      browser = await launch(name, downloads);
    });
    afterAll(async () => {
      await browser?.close();
    });

    test('two people pass a message, which stays text', async () => {
      const [sender, reader] = [await open(), await open()];
      const message = '<img src=x onerror=alert(1)> & é\nsecond line';
      await sender.click('encrypt');
      await sender.shows('recipient-error', 'Paste a public key');
      await sender.paste('recipient', ` ${(await reader.value('reader')).toUpperCase()}\n`);
      await sender.paste('message', message);
      await sender.click('encrypt');
      await sender.shows('send-status', 'Encrypted your message');
      const sealed = await sender.value('sealed');
      await reader.paste('ciphertext', sealed.replace(/.{20}/g, '$&\r\n'));
      await reader.shows('receive-status', 'Decrypted');
      expect(await reader.value('opened')).toBe(message);
      expect(await reader.page.$$('img')).toEqual([]);
      await reader.drop('sealed-file', { 'mail.txt': `\ufeffHello,\n\n${sealed}\nRegards` });
      await reader.shows('receive-status', 'Decrypted mail.txt');
      expect(await reader.value('opened')).toBe(message);

      await sender.paste('ciphertext', sealed);
      await sender.shows('receive-status', 'It is for another key');
      await sender.paste('message', 'other');
      expect(await sender.value('sealed')).toBe('');
      await reader.click('reader-new');
      await reader.shows('receive-status', 'It is for another key');
      expect([
        await reader.value('opened'),
        await reader.property('opened-save', 'disabled'),
      ]).toEqual(['', true]);
    });

    defineEncryptionTests(open);

    test('signs for the command, and a signature goes with its file and key', async () => {
      const { choose, click, shows, saved, value } = await open();
      async function sign(file) {
        await choose('sign-file', path(file));
        await shows('sign-file-name', file);
        expect(await value('made')).toBe('');
        await click('sign');
        await shows('sign-status', `Signed ${file}`);
      }
      await sign('large.bin');
      write('page.sig', await saved('made-save', 'large.bin.sig'));
      ok(`verify --key ${await value('signer')} large.bin --signature page.sig`);
      await sign('<b>.txt');
      await choose('signer-open', path('sign.key'));
      await expect.poll(() => value('signer'), POLL_OPTIONS).toBe(read('sign.pub', 'utf8').trim());
      expect(await value('made')).toBe('');
      await sign('a.txt');
      expect(`${await value('made')}\n`).toBe(String(ok('sign --key sign.key a.txt --out -')));

      await click('hand-over');
      await shows('verify-status', '✓ Valid');
      await click('tamper');
      await shows('verify-status', '✗ Not valid');
      await click('hand-over');
      await shows('verify-status', '✓ Valid');
      await choose('verify-file', path('<b>.txt'));
      await shows('verify-status', '✗ Not valid');
      expect(await value('signature')).toBe(await value('made'));
    });

    test("checks the command's signatures, signs nothing, and gives a verdict only on what it shows", async () => {
      const { page, choose, click, paste, property, shows, text, value } = await open();
      ok('sign --key sign.key large.bin --raw --force');
      await choose('author-open', path('sign.pub'));
      await choose('signature-open', path('large.bin.sig'));
      await shows('verify-status', 'To check it, give the file.');
      await click('tamper');
      await choose('verify-file', path('large.bin'));
      await shows('verify-status', '✓ Valid: this key signed large.bin');
      expect([await property('tamper', 'checked'), await value('made')]).toEqual([false, '']);

      // The slow check of the large file must not answer for the one that is dropped after it.
      await page.evaluate(() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([''], '<b>.txt'));
        document.getElementById('author').dispatchEvent(new Event('input'));
        const drop = Object.assign(new Event('drop', { bubbles: true }), { dataTransfer });
        document.getElementById('verify-file').dispatchEvent(drop);
      });
      await shows('verify-status', '✗ Not valid');
      await choose('sign-file', path('large.bin'));
      await shows('sign-file-name', 'large.bin');
      await click('sign');
      await shows('sign-status', 'Signed');
      expect(await text('verify-status')).toContain('✗ Not valid');
      await paste(
        'signature',
        `# mine\r\n${ok(['sign', '--key', 'sign.key', '<b>.txt', '--out', '-'])}`.toUpperCase(),
      );
      await shows('verify-status', '✓ Valid: this key signed <b>.txt');
    });

    test('puts each mistake beside its field, in plain words', async () => {
      const { choose, drop, paste, property, shows, text } = await open();
      const [signing, encrypting, secret] = ['sign.pub', 'encrypt.pub', 'sign.key'].map((file) =>
        read(file, 'utf8').trim(),
      );
      for (const [id, pasted, why] of [
        [
          'recipient',
          signing,
          'This text is a key for signing, but one for encryption is expected.',
        ],
        ['recipient', encrypting.slice(0, -9), 'This text is truncated'],
        [
          'recipient',
          encrypting.replace(/.$/, (last) => (last === '0' ? '1' : '0')),
          'This text was changed',
        ],
        ['author', secret, 'This text is a secret key'],
        ['author', '<b>hello</b>', 'This text is not a key'],
        ['signature', signing, 'This text is a key, not a signature.'],
        ['ciphertext', 'hello, there!', 'This text is not an encrypted message'],
        ['ciphertext', '-----BEGIN AGE ENCRYPTED FILE-----\nYWdl', 'has no END line'],
        ['recipient', 'ssh-ed25519 AAAAC3Nz me', 'it is an SSH key'],
        ['ciphertext', encrypting, 'This text is a key or a signature'],
      ]) {
        await paste(id, pasted);
        expect(await text(`${id}-error`)).toContain(why);
        expect(await property(id, 'ariaInvalid')).toBe('true');
        await paste(id, '');
        expect(await text(`${id}-error`)).toBe('');
      }
      await choose('signer-open', path('sign.pub'));
      await shows('signer-error', 'That file is a public key');
      await choose('sealed-file', path('a.txt'));
      await shows('receive-status', 'It is not an encrypted message or file');
      for (const id of [
        'plain-file',
        'sealed-file',
        'sign-file',
        'verify-file',
        'author',
        'reader',
      ]) {
        await drop(id, { 'a.txt': 'a', 'b.txt': 'b' });
        expect(await text(`${id}-error`)).toContain('2 files were dropped');
      }
    });

    test('keeps its keys across a reload, and replaces one only after confirmation', async () => {
      const tab = await open();
      const original = await getPublicKeys(tab);
      const sealed = String(ok(`encrypt --to ${original[0]} --armor a.txt --out -`));
      tab.dialogs.shouldAccept = false;
      await tab.click('reader-new');
      await tab.choose('signer-open', path('sign.key'));
      await vi.waitUntil(() => tab.dialogs.messages.length === 2, POLL_OPTIONS);
      expect(tab.dialogs.messages.join()).toMatch(/Replace.*decrypt.*Replace.*sign/);
      expect(await getPublicKeys(tab)).toEqual(original);
      await tab.reload();
      expect(await getPublicKeys(tab)).toEqual(original);
      await tab.paste('ciphertext', sealed);
      await tab.shows('receive-status', 'Decrypted');
      expect(await tab.value('opened')).toBe('first');

      tab.dialogs.shouldAccept = true;
      const expected = [await replaceKey(tab, 'reader'), read('sign.pub', 'utf8').trim()];
      await tab.choose('signer-open', path('sign.key'));
      await expect.poll(() => getPublicKeys(tab), POLL_OPTIONS).toEqual(expected);
      await tab.reload();
      expect(await getPublicKeys(tab)).toEqual(expected);
      expect(await tab.text('reader-storage')).toBe('');
    });

    test("two tabs share keys, and neither overwrites the other's new key", async () => {
      const openTab = await createOrigin();
      const [first, second] = await Promise.all([openTab(), openTab()]);
      const original = await getPublicKeys(first);
      expect(await getPublicKeys(second)).toEqual(original);
      const stored = await replaceKey(first, 'reader');
      await second.shows('reader-storage', 'Another tab has stored a different key');
      expect(await getPublicKeys(second)).toEqual(original);
      await replaceKey(second, 'reader');
      expect(await second.text('reader-storage')).toContain('lost on reload');
      await second.reload();
      expect(await getPublicKeys(second)).toEqual([stored, original[1]]);
    });

    test('reports a damaged record, and never deletes it', async () => {
      const tab = await open();
      const [, signer] = await getPublicKeys(tab);
      const damaged = read('encrypt.key', 'utf8').slice(0, -9);
      const records = await tab.page.evaluate(accessRecords, 'encrypt', damaged);
      await tab.reload();
      expect(await tab.text('reader-storage')).toContain('is damaged');
      expect(await tab.page.evaluate(accessRecords)).toEqual(records);
      const replacement = await replaceKey(tab, 'reader');
      await tab.reload();
      expect(await getPublicKeys(tab)).toEqual([replacement, signer]);
      expect(await tab.page.evaluate(accessRecords)).toContain(damaged);
    });

    test('reports storage that is denied or full, and keeps the stored keys', async () => {
      const openTab = await createOrigin();
      const healthy = await openTab();
      const original = await getPublicKeys(healthy);
      for (const [method, errorName] of [
        ['IDBFactory.prototype.open', 'SecurityError'],
        ['IDBObjectStore.prototype.put', 'QuotaExceededError'],
      ]) {
        const tab = await openTab(
          `${method} = () => { throw new DOMException('', '${errorName}') }`,
        );
        expect((await tab.text('signer-storage')).includes(errorName)).toBe(
          method.endsWith('open'),
        );
        await replaceKey(tab, 'signer');
        expect(await tab.text('signer-storage')).toMatch(RegExp(`${errorName}.*lost on reload`));
        await tab.choose('sign-file', path('a.txt'));
        await tab.shows('sign-file-name', 'a.txt');
        await tab.click('sign');
        await tab.shows('sign-status', 'Signed a.txt');
      }
      await healthy.reload();
      expect(await getPublicKeys(healthy)).toEqual(original);
    });

    test('no input discards another', async () => {
      const { choose, click, paste, saved, shows, text, value } = await open();
      const recipient = await value('reader');
      await paste('recipient', recipient);
      await choose('recipient-open', path('a.txt'));
      await shows('recipient-error', 'That file is not a key');
      expect(await value('recipient')).toBe(recipient);

      await choose('plain-file', path('a.txt'));
      await shows('plain-file-name', 'a.txt');
      await paste('message', 'a note');
      await click('encrypt');
      await shows('send-status', '(post-quantum). Your message is not included');
      write('own.age', await saved('sealed-save', 'a.txt.age'));
      await click('plain-file-remove');
      await click('encrypt');
      await shows('send-status', 'Encrypted your message');

      const sealed = await value('sealed');
      await paste('ciphertext', sealed);
      await choose('sealed-file', path('own.age'));
      await shows('receive-status', 'Decrypted own.age');
      expect([await value('opened'), await value('ciphertext')]).toEqual(['first', sealed]);
      await paste('ciphertext', sealed);
      await shows('receive-status', 'Decrypted the pasted message');
      expect(await value('opened')).toBe('a note');
      expect(await text('sealed-file-name')).toContain('own.age');
    });

    test('a failed second run offers no result', async () => {
      const { choose, click, paste, property, shows, value } = await open();
      await paste('recipient', await value('reader'));
      for (const [panel, input, button, status, ids] of [
        ['send', 'plain-file', 'encrypt', 'Encrypted', ['sealed-save']],
        ['sign', 'sign-file', 'sign', 'Signed', ['made-save', 'made-copy', 'hand-over']],
      ]) {
        write('deleted.txt', 'content');
        await choose(input, path('deleted.txt'));
        await shows(`${input}-name`, 'deleted.txt');
        await click(button);
        await shows(`${panel}-status`, status);
        rmSync(path('deleted.txt'));
        await click(button);
        await shows(`${panel}-status`, 'That failed');
        for (const id of ids) expect(await property(id, 'disabled'), id).toBe(true);
      }
    });

    test('"Copied" describes only the current value of the last box copied', async () => {
      const tab = await open(
        'navigator.clipboard.writeText = () => new Promise((resolve) => (globalThis.finishCopy = resolve))',
      );
      const finishCopy = () => tab.page.evaluate('finishCopy()');
      for (const id of ['signer', 'reader']) {
        await tab.click(`${id}-copy`);
        await finishCopy();
        expect(await tab.text(`${id}-copy`)).toBe('Copied');
      }
      expect(await tab.text('signer-copy')).toBe('Copy');
      await replaceKey(tab, 'reader');
      expect(await tab.text('reader-copy')).toBe('Copy');
      await tab.click('reader-copy');
      await replaceKey(tab, 'reader');
      await finishCopy();
      expect(await tab.text('reader-copy')).toBe('Copy');
    });

    test('draws the point of a text, links to the manual, and races only when asked', async () => {
      const { page, click, paste, shows, text } = await open();
      const message = `é "$HOME" 'abc'`;
      await paste('text', message);
      const point = hashToCurve(Buffer.from(message), { DST: await text('domain-tag') });
      expect(String(execSync(await text('point-command'))).trim()).toBe(point.toHex());
      expect(await text('point')).toBe(point.toHex());
      const drawn = await page.$$eval('#coefficients li', (bars) =>
        bars.map((bar) => Number(bar.textContent)),
      );
      expect(drawn).toEqual(coefficientsOf(point.toBytes()));
      const links = await page.$$eval('a', (anchors) => anchors.map(({ href }) => href));
      expect(links.length).toBeGreaterThan(0);
      for (const link of links) expect(await (await fetch(link)).text(), link).toMatch(/^# /m);

      const hasWebCryptoXWing = await page.evaluate(
        `crypto.subtle.generateKey('MLKEM768-X25519', false, ['decapsulateKey']).then(() => true, () => false)`,
      );
      for (const [operation, runners] of Object.entries({
        sign: 6,
        verify: 6,
        exchange: 6,
        hybridSeal: hasWebCryptoXWing ? 6 : 5,
        seal: 4,
      })) {
        await page.select('#operation', operation);
        expect([await text('race'), await text('race-status')]).toEqual(['Start the race', '']);
        expect(await text('lanes')).not.toContain('/s');
        await click('race');
        await shows('lanes', '/s');
        expect((await text('lanes')).match(/[1-9][\d,]* \/s/g)).toHaveLength(runners);
      }
      await shows('race-status', 'Medians of 11 turns');
    });

    test('explains itself, works by keyboard, and fits a small phone', async () => {
      const { page, click, drop, isInView, paste, shows, value } = await open();
      expect(await page.$eval('header', (header) => header.textContent)).toMatch(
        /web apps.*unaudited.*npm install/s,
      );
      expect(await page.$$('section > h2 + .note')).toHaveLength((await page.$$('section')).length);
      await page.focus('#recipient');
      for (const id of ['recipient-open', 'message', 'plain-file', 'encrypt']) {
        await page.keyboard.press('Tab');
        expect(await page.evaluate('document.activeElement.id')).toBe(id);
      }
      await page.keyboard.press('Enter');
      await shows('recipient-error', 'Paste');

      const names = await page.$$eval('button, .button input', (buttons) =>
        buttons.map((button) => button.ariaLabel ?? (button.labels[0] ?? button).textContent),
      );
      expect(new Set(names).size).toBe(names.length);
      expect(names).toEqual(expect.arrayContaining(['Copy the signature', 'Save the signature']));

      await paste('recipient', await value('reader'));
      await paste('message', 'a note');
      await click('encrypt');
      await drop('sign-file', { 'a.txt': 'first' });
      await click('sign');
      await shows('send-status', 'Encrypted');
      await shows('sign-status', 'Signed');
      await click('hand-over');
      for (const viewport of [
        { width: 1280, height: 800 },
        { width: 320, height: 640 },
      ]) {
        await page.setViewport(viewport);
        for (const [id, text, panel, status] of [
          ['ciphertext', await value('sealed'), 'receive', 'Decrypted'],
          ['signature', await value('made'), 'verify', '✓ Valid'],
        ]) {
          await page.$eval(`#${id}`, (node) => [node.focus(), node.scrollIntoView(false)]);
          expect(await isInView(`${panel}-output`)).toBe(false);
          await paste(id, text);
          await shows(`${panel}-status`, status);
          expect(await isInView(`${panel}-output`), `${panel} at ${viewport.width}`).toBe(true);
        }
      }
      await page.$$eval('details', (all) => all.map((details) => details.toggleAttribute('open')));
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(320);
    });
  });
}
