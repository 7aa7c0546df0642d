/** An output to a terminal, which receives either all of a text or nothing. */
import { WriteStream } from 'node:tty';
import { SecretScope } from '../secret/scope.ts';
import { Failure } from './failure.ts';
import { createStreamWriter } from './io.ts';
import type { Sink } from './sink.ts';

const MAX_TEXT_MEBIBYTES = 64;
/** C0 and C1 controls and DEL, except tab, line feed, form feed and the CR of a CRLF. */
const CONTROL_CHARACTER = /[^\P{Cc}\t\n\f\r]|\r[^\n]/u;

export const createTerminalFailure = (name: string, reason: string): Failure =>
  new Failure(`${name} is a terminal, and the output ${reason}: write it to a file or a pipe`);

/** Buffers the output, because its last byte may be the first that is not text. */
export function createTerminalSink(descriptor: number, name: string): Sink {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const scope = new SecretScope();
  const buffers: Buffer[] = [];
  let byteCount = 0;
  let lastCharacter = '';

  /** Without `chunk`, checks that the output does not end within a character or a CRLF. */
  function checkText(chunk?: Uint8Array): void {
    let text: string;
    try {
      text =
        lastCharacter + (chunk ? decoder.decode(chunk, { stream: true }) : `${decoder.decode()} `);
    } catch {
      throw createTerminalFailure(name, 'is binary or not UTF-8');
    }
    if (CONTROL_CHARACTER.test(text)) throw createTerminalFailure(name, 'has control characters');
    lastCharacter = text.slice(-1);
  }

  return {
    async write(chunks) {
      for (const chunk of chunks) {
        checkText(chunk);
        byteCount += chunk.length;
        if (byteCount > MAX_TEXT_MEBIBYTES * 2 ** 20)
          throw createTerminalFailure(name, `exceeds ${MAX_TEXT_MEBIBYTES} MiB`);
        buffers.push(scope.adopt(Buffer.from(chunk)));
      }
    },
    async finish() {
      checkText();
      await createStreamWriter(new WriteStream(descriptor))(buffers);
    },
    close: () => scope.wipe(),
  };
}
