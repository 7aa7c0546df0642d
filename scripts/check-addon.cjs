/** For a release: fails unless both addons load here, and agree with WebAssembly. */
const assert = require('node:assert');
const { pathToFileURL } = require('node:url');

const seeds = Array.from({ length: 40 }, (_, i) => new Uint8Array(32).fill(i + 1));

/**
 * @param {typeof import('curve9767').ecdh} exchange
 * @returns {unknown}
 */
function agreed(exchange) {
  const peers = exchange.keygenMany(seeds).map((keys) => keys.publicKey);
  return exchange.getSharedSecrets(exchange.keygen(seeds[1]).secretKey, peers);
}

/**
 * @param {typeof import('curve9767').schnorr} scheme
 * @returns {unknown}
 */
function signed(scheme) {
  const { secretKey, publicKey } = scheme.keygen(seeds[0]);
  const signature = scheme.sign(publicKey, secretKey);
  assert(scheme.verify(signature, publicKey, publicKey));
  return signature;
}

/** @type {Record<string, (api: any) => [{ name: string, reason: string }, ...unknown[]]>} */
const CHECKS = {
  index: ({ backend, ecdh, schnorr }) => [backend(), agreed(ecdh), signed(schnorr)],
  montgomery: ({ x25519 }) => [x25519.backend(), agreed(x25519)],
  ed25519: ({ ed25519 }) => [ed25519.backend(), signed(ed25519)],
};

for (const [entry, check] of Object.entries(CHECKS)) {
  const [{ name, reason }, ...results] = check(require(`../dist/${entry}.cjs`));
  assert(!name.startsWith('wasm'), `${entry}: ${reason}`);
  import(pathToFileURL(require.resolve(`../dist/${entry}.browser.js`)).href).then((wasm) => {
    assert.deepStrictEqual(results, check(wasm).slice(1));
    console.log(`${entry} runs on ${name}.`);
  });
}
