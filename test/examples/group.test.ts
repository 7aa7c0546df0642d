import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { poprf } from 'curve9767/oprf';
import { expect, onTestFinished, test } from 'vitest';
import { logIn, register } from '../../examples/password/client.ts';
import { createService } from '../../examples/password/service.ts';
import { createTestDirectory, node, ROOT, run } from '../support/project.ts';

test('the password example runs', async () => {
  expect(await node(ROOT, 'examples/password/main.ts')).toBe(
    'Registered: true\nWith the password: true\nWith another: false\n',
  );
});

test('the service keeps an account, limits guesses, and must use its published key', async () => {
  const { secretKey, publicKey } = poprf.keygen();
  const server = createService(secretKey).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const service = { url: `http://127.0.0.1:${server.address().port}`, publicKey };
  expect([
    await register(service, 'a', 'caf\u00e9'),
    await register(service, 'a', 'other'),
  ]).toEqual([true, false]);
  expect([await logIn(service, 'a', 'cafe\u0301'), await logIn(service, 'b', 'caf\u00e9')]).toEqual(
    [true, false],
  );
  const misled = { ...service, publicKey: poprf.keygen().publicKey };
  await expect(logIn(misled, 'b', 'x')).rejects.toMatchObject({ code: 'ERR_INVALID_PROOF' });
  for (let i = 0; i < 10; i++) expect(await logIn(service, 'a', `guess ${i}`)).toBe(false);
  await expect(logIn(service, 'a', 'caf\u00e9')).rejects.toThrow('429');
  expect((await fetch(`${service.url}/start/c`, { method: 'POST', body: 'short' })).status).toBe(
    400,
  );
});

test('two of three processes sign a release, which the command accepts', async () => {
  const file = join(createTestDirectory({ image: 'version 2' }), 'image');
  const key = (await node(ROOT, 'examples/release/main.ts', file)).trim();
  expect(readFileSync(`${file}.sig`)).toHaveLength(64);
  expect(
    (await run(ROOT, [process.execPath, 'dist/cli.cjs', 'verify', '--key', key, file])).stderr,
  ).toContain('Good signature');
});
