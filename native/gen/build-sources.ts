/**
 * The generated sources that are not committed. Every build writes them first, with Node alone.
 * .gitignore lists the same files.
 */
import { writeIfChanged } from '../../scripts/write-or-check.ts';
import { bindingOutputs, type Outputs } from './outputs.ts';
import { primeOutputs } from './prime/outputs.ts';

export const buildSources: Outputs = { ...bindingOutputs, ...primeOutputs };

export function writeBuildSources(): void {
  for (const [path, generate] of Object.entries(buildSources)) {
    writeIfChanged(path, generate(), 'npm run generate');
  }
}

if (import.meta.main) writeBuildSources();
