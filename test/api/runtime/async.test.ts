import { spawnSync } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { apis, list, NOT_A_POINT, seeded } from '../../support/apis.ts';
import { loadWrappers } from '../../support/internal.ts';

const coded = (code) => expect.objectContaining({ code });

describe.each(apis)('asynchronous calls on %s', (name, api) => {
  const { ecdh, schnorr } = api;
  const inProcess = (script) =>
    spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      env: { ...process.env, CURVE9767_BACKEND: name },
      encoding: 'utf8',
      timeout: 120_000,
    });

  test('a mix of calls equals the single calls', async () => {
    const own = ecdh.keygen(seeded('own')).secretKey;
    const signer = schnorr.keygen(seeded('signer'));
    const prepared = schnorr.prepare(signer.publicKey);
    const calls = list(90, (i) => {
      const peer = ecdh.keygen(seeded(i)).publicKey;
      const message = seeded(i, [32, 5, 17_000, 600_000][i % 30 ? i % 3 : 3]);
      const signature = schnorr.sign(i % 4 ? message : peer, signer.secretKey);
      return [
        [ecdh, 'getSharedSecret', own, peer, { length: i % 7 ? 32 : 65536 }],
        [ecdh, 'getSharedSecret', own, i % 2 ? peer : NOT_A_POINT, { implicitRejection: true }],
        [ecdh, 'deriveKey', own, peer, { info: message }],
        [schnorr, 'sign', message, signer.secretKey, { extraEntropy: i % 2 ? message : false }],
        [schnorr, 'verify', signature, message, i % 2 ? prepared : signer.publicKey],
        [schnorr, 'verify', peer, message, signer.publicKey],
      ];
    }).flat();
    const comparable = (result) =>
      typeof result === 'boolean' ? result : Buffer.from(result).toString('hex');
    const results = await Promise.all(
      calls.map(([on, method, ...args]) => on[`${method}Async`](...args)),
    );
    expect(results.map(comparable)).toEqual(
      calls.map(([on, method, ...args]) => comparable(on[method](...args))),
    );
  });

  test('a bad input rejects only its own promise, and never throws', async () => {
    const { secretKey, publicKey } = ecdh.keygen();
    const peers = [publicKey, NOT_A_POINT, 'text', publicKey.slice(1), publicKey];
    const settled = await Promise.allSettled(
      peers.map((peer) => ecdh.deriveKeyAsync(secretKey, peer)),
    );
    const good = ecdh.deriveKey(secretKey, publicKey);
    expect(settled.map((s) => s.value ?? s.reason.code)).toEqual([
      good,
      'ERR_INVALID_POINT',
      'ERR_INVALID_ARGUMENT',
      'ERR_INVALID_ARGUMENT',
      good,
    ]);
    await expect(schnorr.signAsync(publicKey, secretKey)).rejects.toEqual(coded('ERR_INVALID_KEY'));
    await expect(schnorr.verifyAsync(null, publicKey, publicKey)).rejects.toEqual(
      coded('ERR_INVALID_ARGUMENT'),
    );
  });

  test.each([32, 100_000])(
    'inputs of %d bytes are copied at the call, and keys may then be destroyed',
    async (size) => {
      const [own, signer, data] = [ecdh.keygen(), schnorr.keygen(), seeded('data', size)];
      const signature = schnorr.sign(data, signer.secretKey);
      const calls = [
        [ecdh, 'deriveKey', own.secretKey, own.publicKey, { info: data }],
        [schnorr, 'sign', data, signer.secretKey, { extraEntropy: data }],
        [schnorr, 'verify', signature, data, signer.publicKey],
      ];
      const expected = calls.map(([on, method, ...args]) => on[method](...args));
      const pending = calls.map(([on, method, ...args]) => on[`${method}Async`](...args));
      for (const bytes of [data, signature, own.publicKey, signer.publicKey]) bytes.fill(0);
      for (const { secretKey } of [own, signer]) secretKey.destroy();
      expect(await Promise.all(pending)).toEqual(expected);
      await expect(schnorr.signAsync(data, signer.secretKey)).rejects.toEqual(
        coded('ERR_KEY_DESTROYED'),
      );
    },
  );

  function watchedQueue() {
    const { nativeModule, sha3 } = loadWrappers(name);
    const { backend } = nativeModule.load();
    return {
      runAsync: vi.spyOn(backend, 'runAsync'),
      submit: (message = seeded(0)) => sha3.callAsync({ message }),
    };
  }

  test.each([32, 1025, 16_000])(
    'calls of %i bytes that are made together share batches',
    async (size) => {
      const { runAsync, submit } = watchedQueue();
      await Promise.all(list(70, () => submit(seeded(0, size))));
      expect(runAsync).toHaveBeenCalledTimes(3);
    },
  );

  if (!name.startsWith('wasm')) {
    test('lone calls mostly run in place, but not long ones, and not while others come', async () => {
      const { runAsync, submit } = watchedQueue();
      for (let i = 0; i < 128; i++) await submit();
      expect(runAsync).toHaveBeenCalledTimes(2);
      const first = submit(seeded(0, 100_000));
      await null;
      expect(runAsync).toHaveBeenCalledTimes(3);
      await Promise.all([first, submit()]);
      await submit();
      expect(runAsync).toHaveBeenCalledTimes(5);
      await submit();
      expect(runAsync).toHaveBeenCalledTimes(5);
    });
  }

  test('other tasks run between calls that await each other', async () => {
    const { secretKey, publicKey } = ecdh.keygen();
    let ran = false;
    setImmediate(() => (ran = true));
    for (let i = 0; i < 2000 && !ran; i++) await ecdh.getSharedSecretAsync(secretKey, publicKey);
    expect(ran).toBe(true);
  });

  test('a long info is hashed in pieces, between which other tasks run', async () => {
    const { secretKey, publicKey } = ecdh.keygen();
    const options = { info: new Uint8Array(2 ** 24 + 5).fill(3), length: 50 };
    let tasks = 0;
    const timer = setInterval(() => tasks++);
    const key = await ecdh.deriveKeyAsync(secretKey, ecdh.prepare(publicKey), options);
    clearInterval(timer);
    expect(tasks).toBeGreaterThan(2);
    expect(key).toEqual(ecdh.deriveKey(secretKey, publicKey, options));
    await expect(ecdh.deriveKeyAsync(secretKey, NOT_A_POINT, options)).rejects.toEqual(
      coded('ERR_INVALID_POINT'),
    );
  });

  test('other tasks run while a long line of calls does', async () => {
    const { secretKey, publicKey } = ecdh.keygen();
    let done = 0;
    const all = list(2000, () =>
      ecdh.getSharedSecretAsync(secretKey, publicKey).then(() => done++),
    );
    await new Promise(setImmediate);
    expect(done).toBeLessThan(2000);
    await Promise.all(all);
  });

  test('fake timers hold no call up, then or later', async () => {
    const { secretKey, publicKey } = ecdh.keygen();
    const many = () => Promise.all(list(600, () => ecdh.deriveKeyAsync(secretKey, publicKey)));
    // The first leaves the clock running, so that slices end.
    for (const options of [{ toFake: ['setImmediate', 'setTimeout'] }, {}]) {
      vi.useFakeTimers(options);
      expect(await many().finally(vi.useRealTimers)).toHaveLength(600);
      expect(await many()).toHaveLength(600);
    }
  }, 30_000);

  test('calls made with the stack nearly full all settle, and harm no other', () => {
    const { stdout } = inProcess(`await import('./test/api/runtime/async-overflow.cjs')`);
    expect(JSON.parse(stdout)).toEqual({ pending: 0, unhandled: 0, wrong: 0, overflowed: true });
  });

  test('the process ends by itself, after workers were ended in mid-flight', () => {
    const work = `
      const { ecdh } = require('./dist/index.cjs');
      const { secretKey, publicKey } = ecdh.keygen();
      const again = () => ecdh.deriveKeyAsync(secretKey, publicKey).then(again);
      for (let i = 0; i < 500; i++) again();
      require('node:worker_threads').parentPort.postMessage(0);`;
    const { status, stdout, stderr } = inProcess(`
      import { once } from 'node:events';
      import { Worker } from 'node:worker_threads';
      import { ecdh } from 'curve9767';
      for (let i = 0; i < 6; i++) {
        const worker = new Worker(${JSON.stringify(work)}, { eval: true, execArgv: [] });
        await once(worker, 'message');
        await worker.terminate();
      }
      const { secretKey, publicKey } = ecdh.keygen();
      console.log((await ecdh.deriveKeyAsync(secretKey, publicKey)).length);`);
    expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: '32\n', stderr: '' });
  });
});

test('a call is refused while 2^20 are waiting', async () => {
  const { schnorr } = apis[0][1];
  const empty = new Uint8Array(0);
  const call = () => schnorr.verifyAsync(empty, empty, empty);
  const waiting = list(2 ** 20, call);
  await expect(call()).rejects.toThrow('1048576 calls are waiting');
  await Promise.all(waiting);
  expect(await call()).toBe(false);
});
