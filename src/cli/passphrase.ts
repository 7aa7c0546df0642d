/** The passphrase of a command, from `--passphrase-file` or else from the terminal. */
import { isUtf8 } from 'node:buffer';
import { hasPrefix, readLine } from '../encoding/ascii.ts';
import { areEqual } from '../runtime/bytes.ts';
import { SecretScope } from '../secret/scope.ts';
import { Failure } from './failure.ts';
import { Input } from './input.ts';
import type { Options } from './options.ts';
import { MAX_PASSPHRASE_BYTES, readHiddenLines } from './prompt.ts';

const LINE_BREAKS = [10, 13];

/** Returns a view of the file's one line. Spaces are part of the passphrase. */
function parsePassphraseFile(file: Uint8Array, name: string): Uint8Array {
  const text = file.subarray(hasPrefix(file, '\xef\xbb\xbf') ? 3 : 0);
  if (!isUtf8(text) || text.includes(0))
    throw new Failure(`${name} is binary, UTF-16 or in another encoding: save it as UTF-8`);
  const line = readLine(text, ...LINE_BREAKS);
  if (line.length > MAX_PASSPHRASE_BYTES)
    throw new Failure(`the passphrase in ${name} exceeds ${MAX_PASSPHRASE_BYTES} bytes`);
  if (text.subarray(line.length).some((byte) => !LINE_BREAKS.includes(byte)))
    throw new Failure(`${name} has several lines, but a passphrase has 1`);
  if (!line.length) throw new Failure(`the passphrase in ${name} is empty`);
  return line;
}

/** Owns each passphrase that it returns, until it is disposed. */
export class PassphraseSource {
  /** Whether an option asks for a passphrase. */
  readonly isRequested: boolean;
  readonly #input: Input | undefined;
  readonly #scope = new SecretScope();
  #fileContent: Uint8Array | undefined;

  /** Opens the file now, so that no output can replace it. */
  constructor({ passphrase = false, 'passphrase-file': path }: Options) {
    this.isRequested = passphrase || path !== undefined;
    this.#input = path === undefined ? undefined : new Input(path);
  }

  /** `name` is that of the encrypted file. A new passphrase is entered twice. */
  async readPassphrase(name: string, isNew = false): Promise<Uint8Array> {
    const scope = this.#scope;
    this.#fileContent ??= await this.#input?.parseContent((file, fileName) =>
      scope.copy(parsePassphraseFile(file, fileName)),
    );
    if (this.#fileContent) return this.#fileContent;
    const prompts = isNew
      ? [`New passphrase for ${name}: `, 'Confirm the passphrase: ']
      : [`Passphrase for ${name}: `];
    const [first, second = first] = (await readHiddenLines(scope, prompts)) as [
      Uint8Array,
      Uint8Array?,
    ];
    if (!areEqual(first, second)) throw new Failure('the two passphrases do not match');
    if (!first.length) throw new Failure('the passphrase is empty');
    if (!isUtf8(first))
      throw new Failure("the passphrase is not UTF-8: check the terminal's encoding");
    return first;
  }

  [Symbol.dispose](): void {
    this.#scope.wipe();
  }
}
