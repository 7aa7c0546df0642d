/** The files that the demo's tests choose, and the command that checks what they save. */
import { workspace } from '../support/cli.ts';

/** The page reads 1 MiB at a time, so this takes 13 reads. */
export const LARGE = Buffer.alloc(13_000_001, 'abcdefg');

export const { ok, path, read, write, expectSuccess } = workspace({
  'large.bin': LARGE,
  'a.txt': 'first',
  '<b>.txt': '',
});
for (const purpose of ['sign', 'encrypt'])
  write(`${purpose}.pub`, ok(`keygen ${purpose} ${purpose}.key`));
