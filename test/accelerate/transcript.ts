/**
 * `node transcript.ts INPUTS NAME DIRECTORY...` prints what each installed copy of the library NAME
 * does with the serialized inputs. The output must be the same with and without the hook.
 */
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { deserialize } from 'node:v8';
import { describeValue, Recorder } from './recorder.ts';

const [inputFile, libraryName, ...directories] = process.argv.slice(2);
const inputs = deserialize(readFileSync(inputFile));
const isExhaustive = inputs.scale > 1;
const require = createRequire(import.meta.url);
const importFile = (...parts) => import(pathToFileURL(join(...parts)).href);
const copyAll = (args) => args.map((bytes) => Uint8Array.from(bytes));

const OPTIONS = [
  ...[{}, { zip215: 0 }, { zip215: 'yes' }, { zip215: undefined }, null, true, [], 'text'],
  ...[{ context: new Uint8Array(1) }, { zip215: false, context: new Uint8Array(1) }],
  Object.create({ zip215: false }),
];

async function recordEd25519(recorder, title, { getPublicKey, sign, verify }, isFull = true) {
  const signing = inputs.ed25519.signing.slice(0, isFull ? undefined : 3).map(copyAll);
  const verifying = inputs.ed25519.verifying.slice(0, isFull ? undefined : 12).map(copyAll);
  const isThorough = isExhaustive && isFull;
  for (const [message, seed] of signing) {
    await recorder.recordRegular(`${title} getPublicKey`, getPublicKey, seed);
    await recorder.record(`${title} sign`, sign, message, seed);
  }
  await recorder.recordConversions(
    `${title} getPublicKey`,
    getPublicKey,
    [signing[2][1]],
    isThorough,
  );
  await recorder.recordConversions(`${title} sign`, sign, signing[2], isThorough);
  await recorder.recordConversions(`${title} verify`, verify, verifying[8], isThorough);
  await recorder.recordRegular(`${title} verify invalid`, verify, ...verifying[1]);
  await recorder.recordRegular(`${title} verify strict`, verify, ...verifying[0], {
    zip215: false,
  });
  for (const args of verifying) {
    await recorder.record(`${title} verify`, verify, ...args);
    if (isThorough) await recorder.record(`${title} strict`, verify, ...args, { zip215: false });
  }
  for (const options of isThorough ? OPTIONS : []) {
    await recorder.record(`${title} sign`, sign, ...signing[0], options);
    await recorder.record(`${title} verify`, verify, ...verifying[0], options);
  }
}

async function recordExchange(recorder, name, curve) {
  const pairs = inputs[name].map(copyAll);
  const { getPublicKey, getSharedSecret } = curve;
  const isThorough = isExhaustive && name.includes('25');
  await recorder.recordConversions(`${name} getPublicKey`, getPublicKey, [pairs[0][0]], isThorough);
  await recorder.recordConversions(
    `${name} getSharedSecret`,
    getSharedSecret,
    pairs[0],
    isThorough,
  );
  // The slowest curves get every input only on the versions at the ends of a range.
  const step = isExhaustive || name === 'x25519' ? 1 : 4;
  for (const [secretKey, peer] of pairs.filter((_, index) => index % step === step - 1)) {
    await recorder.record(`${name} getPublicKey`, getPublicKey, secretKey);
    await recorder.record(`${name} getSharedSecret`, getSharedSecret, secretKey, peer);
  }
  if (curve.scalarMult) {
    await recorder.recordRegular(`${name} scalarMult`, curve.scalarMult, ...pairs[1]);
    await recorder.recordRegular(`${name} scalarMultBase`, curve.scalarMultBase, pairs[1][0]);
    return;
  }
  for (const isCompressed of isThorough ? [false, true, 0, 1, null, 'no'] : [false]) {
    await recorder.record(`${name} getPublicKey`, getPublicKey, pairs[0][0], isCompressed);
    await recorder.record(`${name} getSharedSecret`, getSharedSecret, ...pairs[0], isCompressed);
  }
}

/** Runs `use` with a `crypto.getRandomValues` whose output depends on the calls before it. */
async function withSeededGenerator(use) {
  let callCount = 0;
  crypto.getRandomValues = (bytes) => bytes.fill(++callCount);
  await use();
  delete crypto.getRandomValues;
}

async function recordKeygen(recorder, name, keygen, seedLength) {
  const seed = new Uint8Array(seedLength).fill(7);
  await recorder.record(`${name} keygen`, keygen, seed);
  await recorder.record(`${name} keygen`, keygen, seed.slice(1));
  await recorder.record(`${name} keygen`, keygen, null);
  await recorder.record(`${name} seed`, async () => (await keygen(seed)).secretKey === seed);
  await withSeededGenerator(async () => {
    for (let i = 0; i < 2; i++) await recorder.record(`${name} random keygen`, keygen);
  });
}

async function recordNobleCurves(recorder, directory) {
  const hasBothFormats = existsSync(join(directory, 'esm'));
  const hasNistFile = existsSync(join(directory, 'nist.js'));
  const files = { ed25519: 'ed25519', x25519: 'ed25519', x448: 'ed448' };
  for (const name of ['p256', 'p384', 'p521']) files[name] = hasBothFormats ? name : 'nist';
  for (const [name, file] of Object.entries(files)) {
    const required = require(join(directory, `${file}.js`));
    const imported = await importFile(directory, hasBothFormats ? 'esm' : '', `${file}.js`);
    recorder.lines.push(describeValue(required, 3), describeValue(imported, 3));
    const curve = imported[name];
    if (name === 'ed25519') await recordEd25519(recorder, name, curve);
    else await recordExchange(recorder, name, curve);
    if (curve.keygen) await recordKeygen(recorder, name, curve.keygen, curve.lengths?.seed ?? 32);
    if (!isExhaustive && name !== 'x25519') continue;
    const [secretKey] = copyAll(inputs[name === 'ed25519' ? 'x25519' : name][0]);
    await recorder.recordRegular(`${name} require`, required[name].getPublicKey, secretKey);
  }
  if (hasNistFile) recorder.lines.push(describeValue(await importFile(directory, 'nist.js'), 1));
}

const createHook =
  (algorithm) =>
  (...parts) =>
    Uint8Array.from(createHash(algorithm).update(Buffer.concat(parts)).digest());

async function recordNobleEd25519(recorder, directory) {
  const isVersion1 = existsSync(join(directory, 'lib'));
  const library = await importFile(directory, isVersion1 ? 'lib/esm' : '', 'index.js');
  recorder.lines.push(describeValue(library, 3));
  const sync = library.sync ?? library;
  const { getPublicKeyAsync: getPublicKey, signAsync: sign, verifyAsync: verify } = library;
  const async = isVersion1 ? library : { getPublicKey, sign, verify };
  const holder = library.hashes ?? library.etc ?? library.utils;
  const syncKey = library.hashes ? 'sha512' : 'sha512Sync';
  const asyncKey = isVersion1 ? 'sha512' : 'sha512Async';
  const [message, seed] = copyAll(inputs.ed25519.signing[2]);
  const valid = copyAll(inputs.ed25519.verifying[0]);
  async function recordHook(title, functions) {
    for (let i = 0; i < 2; i++) {
      await recorder.record(`${title} getPublicKey`, functions.getPublicKey, seed);
      await recorder.record(`${title} sign`, functions.sign, message, seed);
      await recorder.record(`${title} verify`, functions.verify, ...valid);
    }
  }

  await recordHook('unset hook', sync);
  const [sha512, blake2b] = [createHook('sha512'), createHook('blake2b512')];
  let hash = sha512;
  const statefulHook = (...parts) => hash(...parts);
  holder[syncKey] = statefulHook;
  await recordEd25519(recorder, 'sync', sync);
  await recordEd25519(recorder, 'async', async, isExhaustive);
  for (const name of ['keygen', 'keygenAsync'])
    if (library[name]) await recordKeygen(recorder, name, library[name], 32);

  holder[asyncKey] = async (...parts) => statefulHook(...parts);
  await recordHook('stateful hook', async);
  hash = blake2b;
  await recordHook('stateful hook with BLAKE2b', sync);
  await recordHook('stateful hook with BLAKE2b', async);
  await recorder.record('seed erased after the call', () => {
    const erased = seed.slice();
    const pending = async.getPublicKey(erased);
    erased.fill(0);
    return pending;
  });
  hash = sha512;
  const hooks = {
    BLAKE2b: blake2b,
    'first argument only': (first) => sha512(first),
    'short digest': createHook('sha256'),
    throwing: () => JSON.parse('{'),
  };
  for (const [title, hook] of Object.entries(hooks)) {
    holder[syncKey] = hook;
    holder[asyncKey] = async (...parts) => hook(...parts);
    await recordHook(title, sync);
    await recordHook(title, async);
  }
  for (const hook of [undefined, sha512, hooks.throwing]) {
    holder[asyncKey] = hook;
    await recordHook('hook without a promise', async);
  }

  if (!isVersion1) return;
  const pairs = inputs.x25519.map(copyAll);
  await recorder.recordRegular('scalarMult', library.curve25519.scalarMult, ...pairs[0]);
  for (const pair of pairs)
    await recorder.record('scalarMult', library.curve25519.scalarMult, ...pair);
  const required = require(join(directory, 'lib/index.js'));
  recorder.lines.push(describeValue(required, 3));
  await recordEd25519(recorder, 'require', required, false);
}

async function recordTweetnacl(recorder, file) {
  const nacl = require(file);
  const { box, scalarMult, sign, lowlevel } = nacl;
  recorder.lines.push(describeValue(nacl, 3));
  const signing = inputs.ed25519.signing.map(copyAll);
  const verifying = inputs.ed25519.verifying.map(copyAll);
  const pairs = inputs.x25519.map(copyAll);
  const nonce = new Uint8Array(24).fill(2);
  const verify = (signature, message, key) => sign.detached.verify(message, signature, key);
  for (const [message, seed] of signing) {
    await recorder.record('fromSeed', sign.keyPair.fromSeed, seed);
    const { secretKey } = sign.keyPair.fromSeed(seed);
    await recorder.record('sign', sign, message, secretKey);
    await recorder.record(
      'halves differ',
      sign.detached,
      message,
      secretKey.with(40, ~secretKey[40]),
    );
  }
  for (const [signature, message, publicKey] of verifying) {
    await recorder.record('verify', verify, signature, message, publicKey);
    await recorder.record('open', sign.open, Uint8Array.of(...signature, ...message), publicKey);
  }
  for (const [secretKey, peer] of pairs) {
    await recorder.record('scalarMult', scalarMult, secretKey, peer);
    await recorder.record('box', box, nonce, nonce, peer, secretKey);
    await recorder.record('fromSecretKey', box.keyPair.fromSecretKey, secretKey);
  }
  const [[secretKey, peer], [message, seed]] = [pairs[0], signing[2]];
  const keys = sign.keyPair.fromSeed(seed);
  const calls = {
    sign: [sign, message, keys.secretKey],
    detached: [sign.detached, message, keys.secretKey],
    verify: [verify, ...verifying[8]],
    open: [sign.open, sign(message, keys.secretKey), keys.publicKey],
    fromSeed: [sign.keyPair.fromSeed, seed],
    scalarMult: [scalarMult, secretKey, peer],
    base: [scalarMult.base, secretKey],
    before: [box.before, peer, secretKey],
    'box.open': [box.open, box(message, nonce, peer, secretKey), nonce, peer, secretKey],
  };
  for (const [title, [call, ...args]] of Object.entries(calls))
    await recorder.recordConversions(title, call, args, isExhaustive);
  await recorder.recordRegular('verify invalid', verify, ...verifying[1]);
  await recorder.record('open short', sign.open, new Uint8Array(63), keys.publicKey);
  for (const output of [[], new Uint8Array(40), secretKey.slice()])
    await recorder.record('lowlevel', () => [
      lowlevel.crypto_scalarmult_base(output, output),
      output,
    ]);

  let callCount = 0;
  nacl.setPRNG((bytes, length) => bytes.fill(++callCount + bytes.length, 0, length));
  for (const generate of [sign.keyPair, box.keyPair, sign.keyPair])
    await recorder.record('setPRNG', generate);
  nacl.setPRNG(() => JSON.parse(`{${++callCount}`.padStart(callCount + 5)));
  for (const generate of [sign.keyPair, box.keyPair]) await recorder.record('throwing', generate);
}

const record = {
  '@noble/curves': recordNobleCurves,
  '@noble/ed25519': recordNobleEd25519,
  tweetnacl: recordTweetnacl,
}[libraryName];
const recorders = {};
for (const directory of directories) {
  recorders[directory] = new Recorder();
  await record(recorders[directory], directory);
}
console.log(JSON.stringify(recorders));
