/** Every accepted version of every library, with and without the hook, on the same inputs. */
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { expect, test } from 'vitest';
import { TESTED_VERSIONS } from '../../src/accelerate/versions.ts';
import { describeWith } from '../support/needs.ts';
import { createTestDirectory, ROOT } from '../support/project.ts';
import { pinnedTools } from '../support/tools.ts';
import { createInputs } from './inputs.ts';
import { getLibraryPath, HOOK, runNode } from './support.ts';

/** The ends of each major version get more inputs, and every form of argument. */
const isAtEnd = (version, index, versions) =>
  [versions[index - 1], versions[index + 1]].some((other) => other?.[0] !== version[0]);

async function expectIdentical(name, paths, scale, backends) {
  const serialized = serialize(await createInputs(scale));
  const inputs = join(createTestDirectory({ inputs: serialized }), 'inputs');
  const args = ['test/accelerate/transcript.ts', inputs, name, ...paths];
  const [original, ...hooked] = await Promise.all([
    runNode(ROOT, args),
    ...backends.map((backend) => runNode(ROOT, [...HOOK, ...args], { CURVE9767_BACKEND: backend })),
  ]);
  const expected = JSON.parse(original.stdout);
  for (const { stdout } of hooked) {
    const actual = JSON.parse(stdout);
    for (const path of paths) {
      const { lines, unaccelerated } = actual[path];
      expect(lines.length).toBe(expected[path].lines.length);
      for (const [index, line] of lines.entries())
        expect(line, path).toBe(expected[path].lines[index]);
      expect(lines.length).toBeGreaterThan(100);
      expect(expected[path].unaccelerated.length).toBeGreaterThan(15);
      expect(unaccelerated, path).toEqual([]);
    }
  }
}

describeWith(pinnedTools('wrapped-libraries'), 'the hook changes no behaviour of', () => {
  for (const name of ['@noble/curves', '@noble/ed25519']) {
    const versions = TESTED_VERSIONS[name];
    const ends = versions.filter(isAtEnd);
    test.each(ends)(`${name} %s`, (version) => {
      const backends = version === versions.at(-1) ? ['', 'wasm-simd'] : [''];
      return expectIdentical(name, [getLibraryPath(name, version)], 4, backends);
    });
    test(`${name}, in each other version`, () => {
      const others = versions.filter((version) => !ends.includes(version));
      const paths = others.map((version) => getLibraryPath(name, version));
      return expectIdentical(name, paths, 1, ['']);
    });
  }

  test.each([
    ['nacl-fast.js', 11, ['', 'wasm-simd']],
    ['nacl.js', 1, ['wasm-scalar']],
  ])('tweetnacl, in %s', (file, scale, backends) => {
    const paths = TESTED_VERSIONS.tweetnacl.map((version) =>
      join(getLibraryPath('tweetnacl', version), file),
    );
    return expectIdentical('tweetnacl', paths, scale, backends);
  });
});
