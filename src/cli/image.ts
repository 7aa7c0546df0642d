/** Signing and verifying update images. */
import { Curve9767Error } from 'curve9767';
import { image, type VerifiedImage } from 'curve9767/image';
import {
  MAGIC,
  MAX_HEADER_BYTES,
  MAX_VERSION,
  MIN_HEADER_BYTES,
  PRODUCT_PATTERN,
  PRODUCT_RULE,
} from '../protocols/image/constants.ts';
import { MAX_CALL_BYTES } from '../runtime/byte-arguments.ts';
import { Failure, quoteText } from './failure.ts';
import { Input } from './input.ts';
import { loadKeyPair } from './key-loading.ts';
import type { Action, Options } from './options.ts';
import { writeOutputs } from './output.ts';
import { PassphraseSource } from './passphrase.ts';

function parseInteger(text: string, option: string, min: number, max: number): number {
  const value = /^(\d+|0x[\da-f]+)$/i.test(text) ? Number(text) : Number.NaN;
  if (value >= min && value <= max) return value;
  throw new Failure(
    `--${option} must be an integer from ${min} to ${max}, but is ${quoteText(text)}`,
  );
}

function parseProduct(text: string): string {
  if (PRODUCT_PATTERN.test(text)) return text;
  throw new Failure(`--product must be ${PRODUCT_RULE}, but is ${quoteText(text)}`);
}

async function readWholeInput(input: Input, maxBytes: number): Promise<Uint8Array> {
  function checkLength(length: number | bigint): void {
    if (length > maxBytes)
      throw new Failure(`${input.name} exceeds the 1 GiB of an image's payload`);
  }
  checkLength(input.stats.size);
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of input.readChunks()) {
    length += chunk.length;
    checkLength(length);
    chunks.push(Buffer.from(chunk));
  }
  return Buffer.concat(chunks);
}

export const isImage = async (input: Input): Promise<boolean> =>
  Buffer.from(MAGIC).equals(await input.peekBytes(MAGIC.length));

export const runImage: Action = async (options, path = '') => {
  const { key: [key = ''] = [], out = '', force, 'header-length': headerLength } = options;
  const fields = {
    product: parseProduct(options.product ?? ''),
    version: parseInteger(options['image-version'] ?? '', 'image-version', 0, MAX_VERSION),
    headerLength:
      headerLength === undefined
        ? undefined
        : parseInteger(headerLength, 'header-length', MIN_HEADER_BYTES, MAX_HEADER_BYTES),
  };
  using passphrases = new PassphraseSource(options);
  using secretKey = (await loadKeyPair(key, 'sign', passphrases)).secretKey;
  const input = new Input(path);
  await writeOutputs({
    path: out,
    force,
    content: 'binary',
    produce: async (write) =>
      write([image.sign(await readWholeInput(input, MAX_CALL_BYTES), secretKey, fields)]),
  });
};

/** Throws a `Failure` of status 1 unless the image is authentic and matches `options`. */
export async function verifyImageFile(
  input: Input,
  publicKeys: readonly Uint8Array[],
  { product, 'min-version': minVersion = '0' }: Options,
): Promise<VerifiedImage> {
  const policy = {
    publicKeys,
    product: product === undefined ? undefined : parseProduct(product),
    minVersion: parseInteger(minVersion, 'min-version', 0, MAX_VERSION),
  };
  const bytes = await readWholeInput(input, MAX_CALL_BYTES + MAX_HEADER_BYTES);
  try {
    return image.verify(bytes, policy);
  } catch (error) {
    if (!(error instanceof Curve9767Error) || error.code === 'ERR_BACKEND') throw error;
    throw new Failure(`bad image ${input.name}: ${error.message}`, 1);
  }
}
