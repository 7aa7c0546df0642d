/** The `verify` command, for detached signatures and for update images. */
import { existsSync } from 'node:fs';
import { schnorr } from 'curve9767';
import { computeDigest, hash } from './commands.ts';
import { Failure } from './failure.ts';
import { isImage, verifyImageFile } from './image.ts';
import { Input } from './input.ts';
import { formatPublicKey, readSignature } from './key-files.ts';
import { loadSigningKeys } from './key-loading.ts';
import type { Action, Options } from './options.ts';
import { printLine } from './output.ts';

/** A detached signature takes precedence, as the file that it signs may be an image too. */
async function shouldVerifyImage(input: Input, path: string, options: Options): Promise<boolean> {
  const hasImageOption = options.product !== undefined || options['min-version'] !== undefined;
  if (options.signature !== undefined) {
    if (!hasImageOption) return false;
    throw new Failure('--product and --min-version are for an image, which has no --signature');
  }
  if (hasImageOption) return true;
  if (path !== '-' && existsSync(`${path}.sig`)) return false;
  if (await isImage(input)) return true;
  if (path !== '-') return false;
  throw new Failure('to verify standard input, give --signature: it is not an update image');
}

/** Returns the index of the key that made the signature. */
async function verifyDetached(
  input: Input,
  signaturePath: string,
  publicKeys: readonly Uint8Array[],
): Promise<number> {
  const signature = await new Input(signaturePath).parseContent(readSignature);
  const digest = await computeDigest(input);
  const index = publicKeys.findIndex((key) =>
    schnorr.verifyDigest(signature, digest, key, { hash }),
  );
  if (index >= 0) return index;
  const signers = publicKeys.length > 1 ? 'any of these keys' : 'this key';
  throw new Failure(`bad signature: ${input.name} was changed, or was not signed by ${signers}`, 1);
}

export const runVerify: Action = async (options, path = '') => {
  const publicKeys = await loadSigningKeys(options.key ?? []);
  const input = new Input(path);
  const verified = (await shouldVerifyImage(input, path, options))
    ? await verifyImageFile(input, publicKeys, options)
    : undefined;
  const keyIndex =
    verified?.keyIndex ??
    (await verifyDetached(input, options.signature ?? `${path}.sig`, publicKeys));
  const signer = formatPublicKey({
    purpose: 'sign',
    publicKey: publicKeys[keyIndex] as Uint8Array,
  });
  console.error(`Good signature of ${input.name}${publicKeys.length > 1 ? `, by ${signer}` : ''}`);
  if (verified) await printLine(`product: ${verified.product}\nversion: ${verified.version}`);
};
