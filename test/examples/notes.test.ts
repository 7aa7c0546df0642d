import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { age } from 'curve9767/age';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { findChromium, launchChromium } from '../../scripts/chromium.ts';
import { IDENTITY, RECIPIENT } from '../support/age.ts';
import { describeWith } from '../support/needs.ts';
import { createTestDirectory, ROOT } from '../support/project.ts';
import { POLICY, serveFiles } from '../support/site.ts';
import { debianProgram } from '../support/tools.ts';

describeWith({ Chromium: findChromium(), ...debianProgram('age') }, 'the notes example', () => {
  test('stores, shares, rotates and backs up, and stores only age files', async () => {
    const contents = "export * from './notebook.ts'; export * from './database.ts';";
    const { outputFiles } = await build({
      stdin: { contents, resolveDir: join(ROOT, 'examples/notes') },
      bundle: true,
      format: 'esm',
      write: false,
    });
    const site = await serveFiles(
      { '/': '<!doctype html>', '/notes.js': outputFiles[0].text },
      POLICY,
    );
    onTestFinished(site.close);
    const browser = await launchChromium(findChromium());
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    /** Reloads the page, and runs the statements with the example's exports in scope. */
    async function visitPage(statements) {
      await page.goto(site.url);
      return page.evaluate(`import('/notes.js').then(async ({ Notebook, readEntries }) => {
        const getMessage = (promise) => promise.then(() => 'resolved', (error) => error.message);
        ${statements}
      })`);
    }

    const first = await visitPage(`
      const [notebook, otherTab] = await Promise.all([0, 1].map(() => Notebook.open('owner', 'née 🔑')));
      await notebook.saveNote('plan', 'the secret plan');
      await otherTab.saveNote('empty', '');
      const users = [];
      for (const name of ['a', 'b', 'c']) users.push(await Notebook.open(name, name));
      const armor = await notebook.shareNote('plan', users.map((user) => user.recipient));
      for (const user of users) await user.receiveNote('shared', armor);
      const stored = [...await readEntries('owner', 'identity'), ...await readEntries('owner', 'note/')];
      const result = {
        recipients: [notebook.recipient, otherTab.recipient],
        shared: await Promise.all(users.map((user) => user.loadNote('shared'))),
        outsider: await getMessage(notebook.receiveNote('shared', armor)),
        stored: stored.map(([, file]) => [...file]),
      };
      await notebook.rotateKey('second');
      return { ...result, staleTab: await getMessage(otherTab.saveNote('lost', 'text')) };`);
    expect(first).toMatchObject({
      recipients: [expect.stringMatching(/^age1/), first.recipients[0]],
      shared: Array(3).fill('the secret plan'),
      outsider: expect.stringContaining('no identity matches'),
      staleTab: expect.stringContaining('rotated the key'),
    });
    const stored = first.stored.map((file) => Buffer.from(file));
    expect(stored).toHaveLength(3);
    for (const file of stored) {
      expect(file.toString()).toMatch(/^age-encryption.org\/v1\n/);
      expect(file.toString()).not.toMatch(/SECRET-KEY|secret plan/);
    }

    const second = await visitPage(`
      const oldPassphrase = await getMessage(Notebook.open('owner', 'née 🔑'));
      const notebook = await Notebook.open('owner', 'second');
      const backup = [...await notebook.createBackup({ recipients: ['${RECIPIENT}'] })];
      await notebook.close();
      return { oldPassphrase, backup, recipient: notebook.recipient, closed: await getMessage(notebook.loadNote('plan')) };`);
    expect(second.oldPassphrase).toContain('passphrase is incorrect');
    expect(second.closed).toContain('destroyed');
    expect(second.recipient).not.toBe(first.recipients[0]);

    const keyPath = join(createTestDirectory(), 'key');
    function decryptWithAge(identity, input) {
      writeFileSync(keyPath, identity);
      return execFileSync('age', ['-d', '-i', keyPath], { input, encoding: 'utf8' });
    }
    const backup = decryptWithAge(IDENTITY, Buffer.from(second.backup));
    expect(JSON.parse(backup)).toEqual({ plan: 'the secret plan', empty: '' });
    // OpenSSL's scrypt opens what the page's scrypt encrypted.
    const firstIdentity = await age().decrypt(stored[0], { passphrase: 'née 🔑' });
    expect(decryptWithAge(firstIdentity, stored[2])).toBe('the secret plan');
  });
});
