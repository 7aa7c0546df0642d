/** Reading lines from the controlling terminal without echo. */
import { closeSync, openSync, writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import type { SecretScope } from '../secret/scope.ts';
import { Failure } from './failure.ts';

export const MAX_PASSPHRASE_BYTES = 1024;
const SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const;
const [CTRL_C, CTRL_D, BACKSPACE, LF, CR, CTRL_U, DELETE] = [3, 4, 8, 10, 13, 21, 127];

function openTerminal(): [input: number, output: number] {
  const isWindows = process.platform === 'win32';
  const [inputPath, outputPath] = isWindows
    ? ['//./CONIN$', '//./CONOUT$']
    : ['/dev/tty', '/dev/tty'];
  try {
    return [openSync(inputPath, 'r+'), openSync(outputPath, 'r+')];
  } catch {
    throw new Failure('a passphrase is required, but there is no terminal: give --passphrase-file');
  }
}

/** Yields each byte, except the LF of a CRLF, and wipes it later. */
async function* readBytes(stream: ReadStream, scope: SecretScope): AsyncGenerator<number> {
  let previous = 0;
  for await (const chunk of stream) {
    for (const byte of scope.adopt(chunk as Buffer)) {
      if (byte !== LF || previous !== CR) yield byte;
      previous = byte;
    }
  }
}

/** Raw mode turns off the terminal's line editing, so this implements its usual keys. */
async function readLine(bytes: AsyncIterator<number>, scope: SecretScope): Promise<Uint8Array> {
  const line = scope.allocate(MAX_PASSPHRASE_BYTES);
  let length = 0;
  let error: string | undefined;
  for (;;) {
    const { value: byte = CTRL_D } = await bytes.next();
    if (byte === CR || byte === LF) break;
    if (byte === CTRL_D) throw new Failure('the input ended before a passphrase was entered');
    if (byte === CTRL_C) process.kill(process.pid, 'SIGINT');
    else if (byte === CTRL_U) [length, error] = [0, undefined];
    else if (byte === BACKSPACE || byte === DELETE) {
      while (length && (line[--length] as number) >> 6 === 2); // UTF-8 continuation bytes
    } else if (byte < 32 && byte !== 9) error = 'has a control character, as an arrow key sends';
    else if (length === line.length) error = `exceeds ${MAX_PASSPHRASE_BYTES} bytes`;
    else line[length++] = byte;
  }
  // Only now, so that the rest of the line does not reach the shell.
  if (error) throw new Failure(`the passphrase ${error}`);
  return line.subarray(0, length);
}

/** Returns the response to each prompt, in `scope`. */
export async function readHiddenLines(
  scope: SecretScope,
  prompts: readonly string[],
): Promise<Uint8Array[]> {
  const [input, output] = openTerminal();
  const stream = new ReadStream(input).setRawMode(true);
  function restoreTerminal(signal?: NodeJS.Signals): void {
    for (const name of SIGNALS) process.off(name, restoreTerminal);
    stream.on('error', () => {}).setRawMode(false);
    if (signal && !process.listenerCount(signal)) process.kill(process.pid, signal);
  }
  for (const name of SIGNALS) process.prependListener(name, restoreTerminal);
  try {
    const bytes = readBytes(stream, scope);
    const lines: Uint8Array[] = [];
    for (const prompt of prompts) {
      writeSync(output, prompt);
      lines.push(await readLine(bytes, scope).finally(() => writeSync(output, '\r\n')));
    }
    return lines;
  } finally {
    restoreTerminal();
    stream.destroy();
    closeSync(output);
  }
}
