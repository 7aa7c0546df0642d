/** The options of all commands, for `parseArgs`. */
import type { parseArgs } from 'node:util';

const STRING = { type: 'string' } as const;
/** `parseArgs` returns an array. Only a usage with `(--name VALUE)...` allows several. */
const STRINGS = { ...STRING, multiple: true } as const;
const FLAG = { type: 'boolean' } as const;

/** The short forms are those of age. */
export const OPTIONS = {
  key: { ...STRINGS, short: 'i' },
  to: { ...STRINGS, short: 'r' },
  'recipients-file': { ...STRINGS, short: 'R' },
  out: { ...STRING, short: 'o' },
  armor: { ...FLAG, short: 'a' },
  passphrase: { ...FLAG, short: 'p' },
  encrypt: { ...FLAG, short: 'e' },
  decrypt: { ...FLAG, short: 'd' },
  ...{ 'passphrase-file': STRING, algorithm: STRING },
  ...{ signature: STRING, name: STRING, prepared: STRING },
  ...{ product: STRING, 'image-version': STRING, 'header-length': STRING, 'min-version': STRING },
  ...{ raw: FLAG, secret: FLAG, force: FLAG, version: FLAG, help: { ...FLAG, short: 'h' } },
} as const;

/** The long forms of age that differ from ours. */
export const AGE_OPTION_NAMES: Readonly<Record<string, string>> = {
  '--recipient': '--to',
  '--identity': '--key',
  '--output': '--out',
};

export type Options = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

/** `options` contains every option that the command requires. */
export type Action = (options: Options, ...operands: string[]) => Promise<void>;
