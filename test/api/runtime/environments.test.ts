/** Places that lack what Node and pages have: a bare context, a worklet, and spare memory. */
import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { findChromium, launchChromium } from '../../../scripts/chromium.ts';
import { apis } from '../../support/apis.ts';
import { onX86Linux, run } from '../../support/native/build.ts';
import { describeWith } from '../../support/needs.ts';
import { POLICY, serveFiles } from '../../support/site.ts';

/** Sets `outcome` to a promise of JSON: the results, and the messages of what needs randomness. */
const PROGRAM = `
  import { bytesToHex, ecdh, hashToCurve, Scalar, schnorr } from 'curve9767';
  import { x25519 } from 'curve9767/montgomery';
  const seed = new Uint8Array(32).fill(1);
  const refusal = (call) => {
    try { call(); } catch (error) { return error.code + ' ' + error.message; }
  };
  globalThis.outcome = (async () => {
    const [own, signer] = [ecdh.keygen(seed), schnorr.keygen(seed)];
    const many = Array.from({ length: 300 }, () =>
      ecdh.deriveKeyAsync(own.secretKey, signer.publicKey, { info: 'é' }));
    const results = [
      (await Promise.all(many)).pop(),
      await schnorr.signAsync(new Uint8Array(5000), signer.secretKey),
      schnorr.createSign().update(seed).sign(signer.secretKey),
      ecdh.importKey(own.secretKey.export()).publicKey,
      hashToCurve(seed, { DST: 'é' }).toBytes(),
      x25519.keygen(seed).publicKey,
    ].map(bytesToHex);
    const refusals = [
      ecdh.keygen, x25519.keygen, Scalar.random, () => ecdh.keygenMany(2),
      () => schnorr.sign(seed, signer.secretKey, { extraEntropy: true }),
    ].map((call) => refusal(call));
    return JSON.stringify({ results, refusals });
  })();`;

const stdin = { contents: PROGRAM, resolveDir: '.' };
const bundle = buildSync({ stdin, bundle: true, write: false }).outputFiles[0].text;
const inContext = (globals, options) => runInNewContext(`${bundle}; outcome`, globals, options);

async function expectAsInNode(json) {
  const { results, refusals } = JSON.parse(json);
  const node = JSON.parse(await inContext({ crypto, MessageChannel }));
  expect(node.refusals).toEqual(Array(5).fill(null));
  expect(results).toEqual(node.results);
  expect(results[3]).toMatch(/^071dc32cd26b/);
  expect(refusals).toEqual(Array(5).fill(expect.stringMatching(/^ERR_BACKEND .*pass a seed/)));
}

test('in a bare context all works but randomness, which says to pass a seed', async () => {
  await expectAsInNode(await inContext({}));
});

test('only a policy gets advice about a policy', async () => {
  const contextCodeGeneration = { wasm: false };
  await expect(inContext({}, { contextCodeGeneration })).rejects.toThrow('wasm-unsafe-eval');
  const error = await inContext({ WebAssembly: undefined }).catch((thrown) => thrown);
  expect(error.message).toMatch(/^This JavaScript engine has no WebAssembly(?!.*unsafe-eval)/);
});

describeWith({ Chromium: findChromium() }, 'in an audio worklet', () => {
  test('likewise', async () => {
    const worklet = `${bundle}
      registerProcessor('check', class extends AudioWorkletProcessor {
        constructor() {
          super();
          outcome.catch(String).then((json) => this.port.postMessage(json));
        }
        process() {}
      });`;
    const site = await serveFiles({ '/': '<!doctype html>', '/worklet.js': worklet }, POLICY);
    onTestFinished(site.close);
    const browser = await launchChromium(findChromium());
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(site.url);
    const json = await page.evaluate(`(async () => {
      const context = new OfflineAudioContext(1, 128, 44100);
      await context.audioWorklet.addModule('/worklet.js');
      const { port } = new AudioWorkletNode(context, 'check');
      return new Promise((resolve) => { port.onmessage = ({ data }) => resolve(data); });
    })()`);
    await expectAsInNode(json);
  });
});

test('a first call with the stack nearly full does not settle for a slower back end', async () => {
  const program = `
    const { backend } = require('curve9767');
    const deep = () => { try { return deep(); } catch { return backend(); } };
    console.log(deep().name);`;
  expect(await run([process.execPath, '-e', program])).toBe(`${apis[0][0]}\n`);
});

const addon = apis.some(([name]) => name === 'portable');
describeWith({ 'x86-64 Linux': onX86Linux, 'the addon': addon }, 'with no memory to spare', () => {
  test('an async call says so, and the next one works', async () => {
    // The limit leaves room for the library's copy of the entropy, and not for the addon's.
    const program = `
      const { schnorr } = require('curve9767');
      const { secretKey, publicKey } = schnorr.keygen();
      const call = (extraEntropy) => schnorr.signAsync(publicKey, secretKey, { extraEntropy });
      call().then(async () => {
        const long = new Uint8Array(2 ** 28);
        const size = /VmSize:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1];
        child_process.execSync('prlimit --as=' + (size * 1024 + 1.5 * long.length) + ' -p' + process.pid);
        console.log(await call(long).catch((error) => error.code + ' ' + error.message));
        console.log((await call()).length);
      });`;
    expect(await run([process.execPath, '-e', program], { MALLOC_ARENA_MAX: '1' })).toMatch(
      /^ERR_BACKEND out of memory.*\n64/,
    );
  });
});
