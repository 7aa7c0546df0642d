/** age's ASCII armor: strict PEM (RFC 7468), with LF or CRLF and surrounding whitespace. */
import { type Bytes, concatBytes } from '../../runtime/bytes.ts';
import { CHUNK_BYTES, type Coder } from '../coder.ts';
import { partsOf, Records } from '../records.ts';
import { rejectFile, rejectFormat } from './errors.ts';
import { encodeAscii } from './key-derivation.ts';

/** A filter has no secret output and is synchronous. */
export interface Filter extends Coder {
  update(chunk: Uint8Array): Iterable<Uint8Array>;
  finish(): Iterable<Uint8Array>;
}

const BEGIN_LINE = '-----BEGIN AGE ENCRYPTED FILE-----';
const END_LINE = '-----END AGE ENCRYPTED FILE-----';
const LINE_BYTES = 48;
const FULL_LINES = /^(?:[A-Za-z\d+/]{64}\r?\n)*/;
/** A last line in canonical padded base64, if there is one, and the end line. */
const TRAILER =
  /^((?:[A-Za-z\d+/]{4}){0,15}(?:[A-Za-z\d+/]{4}|[A-Za-z\d+/]{2}[AEIMQUYcgkosw048]=|[A-Za-z\d+/][AQgw]==)\r?\n)?-----END AGE ENCRYPTED FILE-----/;
/** More than the longest match of `TRAILER`. */
const LOOKAHEAD_LENGTH = 128;
const LEADING_WHITESPACE = /^[\t-\r ]+/;

/** Returns false if a file that starts with `byte` cannot be armored. */
export const isArmorStart = (byte: number | undefined): boolean =>
  byte !== undefined && byte !== 97;

const encodeLines = (bytes: Uint8Array): Bytes =>
  new TextEncoder().encode(bytes.toBase64().replace(/.{1,64}/g, '$&\n'));

export function createArmorEncoder(): Filter {
  const records = new Records(1024 * LINE_BYTES);
  let pending = [encodeAscii(`${BEGIN_LINE}\n`)];
  return {
    *update(chunk) {
      yield* pending;
      pending = [];
      for (const record of records.of(chunk)) yield encodeLines(record);
    },
    finish: () => [...pending, encodeLines(records.rest()), encodeAscii(`${END_LINE}\n`)],
    wipe: () => records.wipe(),
  };
}

const rejectArmor = (reason: string): never => rejectFile(`its armor is malformed: ${reason}`);

function rejectBeginning(text: string): never {
  if (/^(\ufffd\ufffd)?\0?[-a]\0/.test(text)) rejectFile('it was saved as UTF-16');
  if (text.startsWith('\ufeff')) rejectFile('it was saved with a byte-order mark');
  if (text.startsWith(BEGIN_LINE)) rejectArmor('a line break must follow the BEGIN line');
  return rejectFormat();
}

export function createArmorDecoder(): Filter {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  let state: 'before' | 'body' | 'after' = 'before';
  let text = '';

  function consume(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(text);
    text = text.slice(match?.[0].length ?? 0);
    return match;
  }

  function* decodeText(isFinal: boolean): Generator<Uint8Array> {
    if (state === 'before') {
      consume(LEADING_WHITESPACE);
      // 4 characters identify another encoding.
      if (!isFinal && (text.length < 4 || `${BEGIN_LINE}\r`.startsWith(text))) return;
      if (!consume(/^-----BEGIN AGE ENCRYPTED FILE-----\r?\n/)) rejectBeginning(text);
      state = 'body';
    }
    if (state === 'body') {
      yield Uint8Array.fromBase64(consume(FULL_LINES)?.[0] ?? '');
      if (!isFinal && text.length < LOOKAHEAD_LENGTH) return;
      const [, lastLine = ''] =
        consume(TRAILER) ??
        rejectArmor('expected lines of 64 base64 digits, a padded last line, and the END line');
      yield Uint8Array.fromBase64(lastLine);
      state = 'after';
    }
    consume(LEADING_WHITESPACE);
    if (text) rejectArmor('only whitespace may follow the END line');
  }

  return {
    *update(chunk) {
      for (const part of partsOf(chunk, () => CHUNK_BYTES)) {
        // Browsers do not decode a view of a shared or resizable buffer.
        text += decoder.decode(part.slice(), { stream: true });
        yield* decodeText(false);
      }
    },
    finish() {
      text += decoder.decode();
      return decodeText(true);
    },
    wipe() {},
  };
}

export function filterBytes(filter: Filter, bytes: Uint8Array): Bytes {
  try {
    return concatBytes(...filter.update(bytes), ...filter.finish());
  } finally {
    filter.wipe();
  }
}
