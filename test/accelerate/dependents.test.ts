/** Nine unmodified packages return the same outputs with the hook, with the plugin, and with neither. */
import { join } from 'node:path';
import { esbuildPlugin } from 'curve9767/plugin';
import { build } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { linkProject } from '../../bench/accelerate/project.ts';
import { PACKAGES } from '../../bench/accelerate/workloads.js';
import { describeWith } from '../support/needs.ts';
import { createTestDirectory, toolPath } from '../support/project.ts';
import { pinnedTools } from '../support/tools.ts';
import { HOOK, runNode } from './support.ts';

const MAIN = `
import { PACKAGES } from './calls.mjs';
async function printOutputs(name) {
  const outputs = {};
  for (const [title, call] of Object.entries(await PACKAGES[name]())) {
    outputs[title] = [];
    for (let i = 0; i < (title.includes('address') ? 200 : 8); i++) outputs[title].push(await call(i));
  }
  console.log(JSON.stringify(outputs));
}
printOutputs(process.argv[2]);`;

const EXPECTED_CALLS = {
  'did-jwt': /@noble\/curves 2\S+ x25519.scalarMult/,
  '@solana/web3.js': /@noble\/curves 1\S+ ed25519.verify/,
  '@stellar/stellar-base': /@noble\/curves 1\S+ ed25519.verify/,
  '@near-js/crypto': /@noble\/curves 1.8.1 ed25519.verify/,
  '@mysten/sui': /@noble\/curves 2\S+ ed25519.verify/,
  '@polkadot/util-crypto': /@noble\/curves 1\S+ ed25519.sign/,
  'micro-key-producer': /@noble\/curves 2\S+ ed25519.getPublicKey/,
  algosdk: /tweetnacl 1.0.3 crypto_sign_open/,
  'nkeys.js': /tweetnacl 1.0.3 crypto_sign_open/,
};

describeWith(pinnedTools('dependents'), 'an unmodified package', () => {
  const project = createTestDirectory({ 'main.mjs': MAIN });
  beforeAll(async () => {
    linkProject(project, toolPath('dependents', '.'), 'workloads.js');
    await build({
      entryPoints: [join(project, 'main.mjs')],
      outfile: join(project, 'bundle.cjs'),
      bundle: true,
      platform: 'node',
      plugins: [esbuildPlugin()],
      logLevel: 'error',
    });
  });

  test.each(Object.keys(PACKAGES))('%s', async (name) => {
    const [original, ...accelerated] = await Promise.all(
      [['main.mjs'], [...HOOK, 'main.mjs'], ['bundle.cjs']].map((args) =>
        runNode(project, [...args, name]),
      ),
    );
    const expected = JSON.parse(original.stdout);
    expect(Object.keys(expected).length).toBeGreaterThan(1);
    expect(original.stderr).not.toContain('curve9767');
    for (const { stdout, stderr } of accelerated) {
      expect(JSON.parse(stdout)).toEqual(expected);
      expect(stderr).toMatch(new RegExp(`${EXPECTED_CALLS[name].source} runs on`));
      expect(stderr).not.toContain('skipped');
    }
  });
});
