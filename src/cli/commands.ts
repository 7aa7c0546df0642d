/** The commands that sign and describe. */
import { createHash } from 'node:crypto';
import { backend, schnorr } from 'curve9767';
import manifest from '../../package.json' with { type: 'json' };
import { isImageDigestInput } from '../protocols/image/format.ts';
import { Failure } from './failure.ts';
import { checkName, formatHeader, formatKeyArray, readHeaderKey } from './header.ts';
import { Input } from './input.ts';
import * as keyFiles from './key-files.ts';
import { loadKeyPair, loadSigningKeys, parseKeyArgument } from './key-loading.ts';
import type { Action } from './options.ts';
import { createTextOutput, printLine, writeOutputs } from './output.ts';
import { PassphraseSource } from './passphrase.ts';

export const version: string = manifest.version;
export const hash = 'sha256';

export async function computeDigest(
  input: Input,
  onChunk?: (chunk: Uint8Array) => void,
): Promise<Uint8Array> {
  const hasher = createHash(hash);
  for await (const chunk of input.readChunks()) {
    hasher.update(chunk);
    onChunk?.(chunk);
  }
  return hasher.digest();
}

/** Enough of a file to hold an image's length fields. */
const PREFIX_BYTES = 64;

/** `computeDigest`, for a file whose signature must not also be valid for an update image. */
async function computeDigestToSign(input: Input): Promise<Uint8Array> {
  let [prefix, length] = [Buffer.alloc(0), 0];
  const digest = await computeDigest(input, (chunk) => {
    length += chunk.length;
    if (prefix.length < PREFIX_BYTES)
      prefix = Buffer.concat([prefix, chunk.subarray(0, PREFIX_BYTES)]);
  });
  if (!isImageDigestInput(prefix, length)) return digest;
  throw new Failure(
    'the file is an update image without its signature field, so its signature would authorize that image: use `curve9767 image` to sign firmware',
  );
}

export const runSign: Action = async (options, path = '') => {
  const { key: [key = ''] = [], out, raw, force } = options;
  using passphrases = new PassphraseSource(options);
  using secretKey = (await loadKeyPair(key, 'sign', passphrases)).secretKey;
  const input = new Input(path);
  await writeOutputs({
    path: out ?? (path === '-' ? path : `${path}.sig`),
    force,
    content: raw ? 'binary' : 'text',
    async produce(write) {
      const signature = schnorr.signDigest(await computeDigestToSign(input), secretKey, { hash });
      await write([raw ? signature : Buffer.from(`${keyFiles.formatSignature(signature)}\n`)]);
    },
  });
};

export const runHeader: Action = async (options, ...keyArguments) => {
  const { name = '', prepared, secret = false, out = '-', force } = options;
  const [keyArgument = ''] = keyArguments;
  checkName(name);
  if (keyArguments.length > 1) {
    if (secret || prepared) throw new Failure('--secret and --prepared require a single key');
    const text = formatKeyArray(await loadSigningKeys(keyArguments), name);
    return writeOutputs(createTextOutput({ path: out, force, content: 'text' }, text));
  }
  using passphrases = new PassphraseSource(options);
  const key = await parseKeyArgument(keyArgument, readHeaderKey, passphrases);
  const text = formatHeader(key, name, prepared?.toLowerCase(), secret);
  key.secretKey?.destroy();
  await writeOutputs(
    createTextOutput({ path: out, force, content: secret ? 'secret' : 'text' }, text),
  );
};

export const runInfo: Action = () => {
  const { name, reason } = backend();
  return printLine(
    `curve9767 ${version}, on Node ${process.versions.node}\nBack end: ${name}\nWhy: ${reason}`,
  );
};
