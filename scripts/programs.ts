import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of the first of these programs that is on PATH. */
export function findProgram(...names: string[]): string | undefined {
  const directories = process.env.PATH?.split(delimiter) ?? [];
  return names.flatMap((name) => directories.map((d) => join(d, name))).find(existsSync);
}
