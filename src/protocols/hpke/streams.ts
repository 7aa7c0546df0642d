/** Sealed streams, whose format docs/formats.md defines. */

import { TAG_BYTES } from '../../generated/hpke.ts';
import { readLiveKeyState } from '../../keys/secret-key.ts';
import { type Bytes, concatBytes, copyBytes } from '../../runtime/bytes.ts';
import { fail } from '../../runtime/errors.ts';
import { encodeUtf8 } from '../../runtime/labels.ts';
import { createScoped, withScope } from '../../secret/scope.ts';
import { CHUNK_BYTES } from '../coder.ts';
import { createCoderStream } from '../coder-stream.ts';
import { rejectMessage } from '../errors.ts';
import { Records } from '../records.ts';
import type { BytesTransformStream } from '../stream-types.ts';
import { type Context, processNext, setUpRecipient, setUpSender } from './contexts.ts';
import { CONTEXT_OPTIONS, readSettings, type Suite } from './settings.ts';

const MAGIC = 'c9767box';
const VERSION = 1;
const HEADER_BYTES = MAGIC.length + 3;
const CURVE_NAMES: Readonly<Record<number, string>> = {
  32: 'X25519',
  38759: 'Curve9767',
  25722: 'mlkem768x25519',
  38760: 'mlkem768curve9767',
};

const createHeader = ({ kem: { id } }: Suite): Bytes =>
  concatBytes(encodeUtf8(MAGIC, 'magic'), Uint8Array.of(VERSION, id >> 8, id));

export function sealStream(suite: Suite, key: unknown, options: unknown): BytesTransformStream {
  const header = createHeader(suite);
  const [context, enc] = withScope((scope) =>
    setUpSender(readSettings(scope, suite, options, CONTEXT_OPTIONS, header), key),
  );
  const records = new Records(CHUNK_BYTES);
  return createCoderStream({
    prefix: concatBytes(header, enc),
    *update(chunk, allocate) {
      for (const record of records.of(chunk))
        yield processNext(context, record, undefined, allocate?.(CHUNK_BYTES + TAG_BYTES));
    },
    finish: () => [processNext(context, records.rest())],
    wipe() {
      records.wipe();
      context.scope.wipe();
    },
  });
}

/** `prefix` may be only the start of a header. */
function checkHeader(suite: Suite, prefix: Uint8Array): void {
  const header = createHeader(suite);
  const index = header.findIndex((byte, i) => i < prefix.length && byte !== prefix[i]);
  if (index < 0) return;
  if (index < MAGIC.length) rejectMessage(`it is not a sealed stream, which begins with ${MAGIC}`);
  if (index === MAGIC.length) {
    rejectMessage(`it is a stream of version ${prefix[index]}, and this library reads ${VERSION}`);
  }
  const [high = 0, low = 0] = prefix.subarray(HEADER_BYTES - 2);
  const curveName = CURVE_NAMES[(high << 8) | low] ?? 'another curve';
  rejectMessage(`it is a stream for ${curveName}, not ${CURVE_NAMES[suite.kem.id]}`);
}

export function openStream(
  suite: Suite,
  secretKey: unknown,
  options: unknown,
): BytesTransformStream {
  const records = new Records(HEADER_BYTES, CHUNK_BYTES + TAG_BYTES);
  // Decapsulation waits for `enc`, so the stream keeps its own copies of the key and the options.
  const [settings, key] = createScoped((scope) => {
    const copies = readSettings(scope, suite, options, CONTEXT_OPTIONS, createHeader(suite));
    const { secret, publicKey, mlkemTable } = readLiveKeyState(suite.kem.keys.kind, secretKey);
    return [
      copies,
      { secret: scope.copy(secret), publicKey: scope.copy(publicKey), mlkemTable },
    ] as const;
  });
  let context: Context | undefined;
  function readHeaderRecord(record: Uint8Array): void {
    if (settings.scope.isWiped) fail('ERR_INVALID_STATE', 'this stream was cancelled');
    if (records.size === HEADER_BYTES) {
      checkHeader(suite, copyBytes(record));
      records.size = suite.kem.encLength;
    } else {
      context = setUpRecipient(settings, record, key);
      settings.scope.wipe();
      records.size = CHUNK_BYTES + TAG_BYTES;
    }
  }
  return createCoderStream({
    *update(chunk, allocate) {
      for (const record of records.of(chunk)) {
        if (context) yield processNext(context, record, undefined, allocate?.(CHUNK_BYTES));
        else readHeaderRecord(record);
      }
    },
    finish(allocate) {
      const rest = records.rest();
      if (records.size === HEADER_BYTES) checkHeader(suite, rest.subarray(0, MAGIC.length + 1));
      return [processNext(context ?? rejectMessage(), rest, undefined, allocate?.(rest.length))];
    },
    wipe() {
      records.wipe();
      settings.scope.wipe();
      context?.scope.wipe();
    },
  });
}
