/** Every call in the reference has a description and an example, and each example does what it shows. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { TOOL_NAMES } from '../../scripts/package/entries.ts';
import { describeWith } from '../support/needs.ts';
import { createTestDirectory, install, node, pack, ROOT } from '../support/project.ts';
import { pinnedTools } from '../support/tools.ts';
import { ENTRIES } from './program.ts';

/** What the language calls, what the caller supplies, and types. */
const NOT_CALLS =
  /^(constructor|toJSON|toString|\[\w+]|trusts|Single|Batch|Sign|Verify)$|^(ProtocolCurve|[A-Z]\w+Plugin)$/;

function* callsIn(node) {
  if (NOT_CALLS.test(node.name)) return;
  const { declaration, name: type } = node.type ?? {};
  for (const signature of node.signatures ??
    declaration?.signatures ??
    (/^(Single|Batch|Sign|Verify)$/.test(type) ? [node] : [])) {
    // For a constant, TypeDoc moves `@param` and `@returns` to the signature, and leaves the rest.
    const comments = [...new Set([signature.comment, node.comment])].filter(Boolean);
    const summary = comments.flatMap((comment) => comment.summary);
    const blockTags = comments.flatMap((comment) => comment.blockTags ?? []);
    const examples = blockTags
      .filter(({ tag }) => tag === '@example')
      .map(({ content }) => content[0].text.replace(/^```.*/gm, ''));
    yield {
      name: `${node.sources[0].fileName} ${node.name}`,
      described: summary.length > 0,
      examples,
    };
  }
  for (const child of node.children ?? declaration?.children ?? []) yield* callsIn(child);
}

describeWith(pinnedTools('typedoc'), 'the reference', () => {
  let [out, reference, calls] = [];
  beforeAll(async () => {
    out = createTestDirectory();
    await node(ROOT, 'scripts/docs.ts', out);
    reference = JSON.parse(readFileSync(join(out, 'reference.json'), 'utf8'));
    calls = [...callsIn(reference)];
  });

  test('has every entry, and a description and an example of every call', () => {
    expect(reference.children).toHaveLength(ENTRIES.length + TOOL_NAMES.length);
    expect(readFileSync(join(out, 'index.html'), 'utf8')).toContain('modules/frost.html');
    expect(calls.length).toBeGreaterThan(150);
    expect(
      calls
        .filter(({ described, examples }) => !described || !examples.length)
        .map(({ name }) => name),
    ).toEqual([]);
  });

  test('has examples that check under strict types, and print what their comments say', async () => {
    const examples = [...new Set(calls.flatMap((call) => call.examples))];
    const project = await install(
      (await pack()).path,
      Object.fromEntries(examples.map((code, i) => [`${i}.mts`, code])),
    );
    const tsc = [
      join(ROOT, 'node_modules/typescript/bin/tsc'),
      '--strict',
      '--noEmit',
      '--target',
      'esnext',
      '--module',
      'nodenext',
    ];
    expect(await node(project, ...tsc, ...examples.map((_, i) => `${i}.mts`))).toBe('');

    writeFileSync(
      join(project, 'all.mjs'),
      examples.map((_, i) => `await import('./${i}.mts'); console.log('----');`).join(''),
    );
    const printed = (await node(project, 'all.mjs')).split('----\n');
    for (const [i, code] of examples.entries()) {
      const shown = /^console\.log.* \/\/ (.*)$/m.exec(code)?.[1];
      if (shown) expect(printed[i], code).toBe(`${shown}\n`);
    }
    expect(printed).toHaveLength(examples.length + 1);
  });
});
