/** The header of an age file, and the payload's nonce that follows it. */
import { runTask } from '../../bindings/task.ts';
import { decodeLatin1 } from '../../encoding/ascii.ts';
import { decodeBase64, encodeBase64 } from '../../encoding/base64.ts';
import { hmac } from '../../generated/sha256.ts';
import { areEqual, type Bytes, copyBytes, createView, getByteLength } from '../../runtime/bytes.ts';
import { withScope } from '../../secret/scope.ts';
import { rejectFile, rejectFormat, rejectHeader } from './errors.ts';
import { deriveCipher, encodeAscii, KEY_BYTES } from './key-derivation.ts';

export const MAX_RECIPIENTS = 1024;
export const NONCE_BYTES = 16;
const MAX_HEADER_BYTES = 2 ** 21;
const MAGIC = 'age-encryption.org/';
const VERSION_LINE = `${MAGIC}v1\n`;
const BODY_COLUMNS = 64;
const MAC_INFO = /* @__PURE__ */ encodeAscii('header');

export interface Stanza {
  /** Its arguments, separated by single spaces. The first is its type. */
  readonly argumentLine: string;
  /** In canonical base64, without line breaks. */
  body: string;
}

export interface Header {
  readonly stanzas: readonly Stanza[];
  /** The text that the MAC covers. */
  readonly text: string;
  readonly mac: Uint8Array;
  readonly nonce: Uint8Array;
}

export const encodeField = (bytes: Uint8Array): string => encodeBase64(bytes).replaceAll('=', '');

/** Returns true for unpadded base64 whose unused bits are zero. */
const isCanonical = (text: string): boolean =>
  !/[^A-Za-z\d+/]/.test(text) &&
  [/^/, /^$/, /[AQgw]/, /[AEIMQUYcgkosw048]/][text.length % 4]?.test(text.slice(-1)) === true;

/** Throws unless `text` is the canonical base64 of `length` bytes. */
export function decodeField(text: string, length: number, name: string): Bytes {
  if (text.length !== Math.ceil((4 * length) / 3) || !isCanonical(text))
    rejectHeader(`${name} must be ${length} bytes in canonical base64`);
  return withScope((scope) => copyBytes(decodeBase64(text, scope) as Bytes));
}

const computeMac = (fileKey: Uint8Array, text: string): Bytes =>
  withScope((scope) => {
    const key = runTask(deriveCipher(scope, fileKey, undefined, MAC_INFO)).subarray(0, KEY_BYTES);
    return hmac.call({ key, message: encodeAscii(text) });
  });

/** Each body must be shorter than one line, as a wrapped file key is. */
export function formatHeader(stanzas: readonly Stanza[], fileKey: Uint8Array): Bytes {
  const lines = stanzas.map(({ argumentLine, body }) => `-> ${argumentLine}\n${body}\n`);
  const text = `${VERSION_LINE}${lines.join('')}---`;
  return encodeAscii(`${text} ${encodeField(computeMac(fileKey, text))}\n`);
}

export function checkMac({ text, mac }: Header, fileKey: Uint8Array): void {
  if (!areEqual(computeMac(fileKey, text), mac))
    rejectFile('its header was changed: the MAC does not match');
}

/** `line` may be a prefix of the first line. */
function checkVersion(line: string): void {
  if (VERSION_LINE.startsWith(line)) return;
  if (!line.startsWith(MAGIC)) rejectFormat();
  if (line.startsWith(`${MAGIC}v1\r`))
    rejectFile('its line endings were converted to CRLF: transfer it as binary, or use armor');
  rejectFile('it has an unsupported version of age: expected v1');
}

/** An incremental parser, which rejects each malformed line as soon as it is complete. */
export class HeaderParser {
  /** Set once the header and the nonce are complete. */
  header: Header | undefined;
  readonly #stanzas: Stanza[] = [];
  readonly #nonce: number[] = [];
  /** The complete lines before the MAC line, and the incomplete line after them. */
  #text = '';
  #line = '';
  /** The stanza whose body has not ended. */
  #openStanza: Stanza | undefined;
  #mac: Uint8Array | undefined;

  /** Returns a view of the part of `chunk` that follows the nonce. */
  parseChunk(chunk: Uint8Array): Uint8Array {
    let rest = createView(chunk, 0, getByteLength(chunk));
    while (rest.length && !this.#mac) {
      const capacity = MAX_HEADER_BYTES - this.#text.length - this.#line.length;
      if (!capacity) rejectFile('its header exceeds the limit of 2 MiB');
      const window = rest.subarray(0, this.#text ? capacity : VERSION_LINE.length);
      const part = window.subarray(0, window.indexOf(10) + 1 || window.length);
      const partText = decodeLatin1(part);
      rest = rest.subarray(part.length);
      this.#line += partText;
      if (!this.#text) checkVersion(this.#line);
      if (!partText.endsWith('\n')) continue;
      if (this.#text) this.#parseLine(this.#line.slice(0, -1));
      if (!this.#mac) this.#text += this.#line;
      this.#line = '';
    }
    const noncePart = rest.subarray(0, NONCE_BYTES - this.#nonce.length);
    if (this.#nonce.push(...noncePart) === NONCE_BYTES && this.#mac) {
      const [text, nonce] = [`${this.#text}---`, Uint8Array.from(this.#nonce)];
      this.header = { stanzas: this.#stanzas, text, mac: this.#mac, nonce };
    }
    return rest.subarray(noncePart.length);
  }

  #parseLine(line: string): void {
    if (this.#openStanza) {
      if (line.length > BODY_COLUMNS || !isCanonical(line))
        rejectHeader(
          "a stanza's body must be canonical base64, and end with a line under 64 columns",
        );
      this.#openStanza.body += line;
      if (line.length < BODY_COLUMNS) this.#openStanza = undefined;
    } else if (line.startsWith('-> ')) {
      if (/[^ -~]| {2}| $/.test(line))
        rejectHeader("a stanza's arguments must be printable ASCII, separated by single spaces");
      this.#openStanza = { argumentLine: line.slice(3), body: '' };
      if (this.#stanzas.push(this.#openStanza) > MAX_RECIPIENTS)
        rejectFile(`it exceeds the limit of ${MAX_RECIPIENTS} recipients`);
    } else if (!line.startsWith('--- ')) rejectHeader('a line is neither a stanza nor the MAC');
    else if (!this.#stanzas.length) rejectHeader('it has no stanza');
    else this.#mac = decodeField(line.slice(4), KEY_BYTES, 'the MAC');
  }

  /** Call at the end of the input. */
  finish(): Header {
    if (!this.#text && !this.#line) rejectFile('it is empty, which an age file never is');
    return this.header ?? rejectFile('it is truncated before its payload');
  }
}
