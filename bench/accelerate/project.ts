import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/** Makes `directory` a project with this directory's `file` as calls.mjs, and the packages of `tool`. */
export function linkProject(directory: string, toolDirectory: string, file: string): string {
  symlinkSync(join(toolDirectory, 'node_modules'), join(directory, 'node_modules'), 'junction');
  copyFileSync(join(import.meta.dirname, file), join(directory, 'calls.mjs'));
  return directory;
}
