import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { getLibraryAlias } from '../../scripts/toolchain.ts';
import { createTestDirectory, ROOT, run, toolPath } from '../support/project.ts';

export const HOOK = ['--import', join(ROOT, 'dist/register.cjs')];

export const getLibraryPath = (name, version) =>
  toolPath('wrapped-libraries', `node_modules/${getLibraryAlias(name, version)}`);

/** Resolves to Node's { stdout, stderr }, with debug output on. */
export const runNode = (directory, args, env = {}) =>
  run(directory, [process.execPath, ...args], { env: { CURVE9767_DEBUG: '1', ...env } });

/** Returns a project with `files` and a copy of each library, given as { name: version }. */
export function createProject(libraries, files) {
  const project = createTestDirectory(files);
  for (const [name, version] of Object.entries(libraries))
    cpSync(getLibraryPath(name, version), join(project, 'node_modules', name), { recursive: true });
  return project;
}
