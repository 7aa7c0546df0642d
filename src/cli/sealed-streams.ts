/** Selecting the scheme and the key that open a sealed stream. */
import { ecdh, type SecretKey } from 'curve9767';
import type { AgeKind } from 'curve9767/age';
import { hpke } from 'curve9767/hpke';
import { CHUNK_BYTES, CODER, type Coder } from '../protocols/coder.ts';
import { withScopeAsync } from '../secret/scope.ts';
import { ALGORITHMS } from './encryption-keys.ts';
import { Failure } from './failure.ts';
import type { Input } from './input.ts';
import { collectOutput } from './transform.ts';

const MAGIC = Buffer.from('c9767box');
const HEADER_BYTES = MAGIC.length + 3;
/** The header, the longest `enc`, and the first chunk with its tag. */
const PREFIX_BYTES = HEADER_BYTES + 1120 + CHUNK_BYTES + 16;
/** By the version and the `kem_id` in hex. Curve9767's coder reads or rejects any other header. */
const ALGORITHM_NAMES: Readonly<Record<string, keyof typeof ALGORITHMS>> = {
  '010020': 'x25519',
  '01647a': 'mlkem768x25519',
  '019768': 'mlkem768curve9767',
};

export const isSealedStream = async (input: Input): Promise<boolean> =>
  MAGIC.equals(await input.peekBytes(MAGIC.length));

/** Returns true if `coder` authenticates the first chunk of `input`. It wipes `coder`. */
async function canOpenStream(input: Input, coder: Coder): Promise<boolean> {
  try {
    const prefix = await input.peekBytes(PREFIX_BYTES);
    return await withScopeAsync(async (scope) => {
      const allocate = (length: number): Uint8Array => scope.allocate(length);
      await collectOutput(coder.update(prefix, allocate));
      if (prefix.length < PREFIX_BYTES) await collectOutput(coder.finish(allocate));
      return true;
    }).catch(() => false);
  } finally {
    coder.wipe();
  }
}

/** A sealed stream names its algorithm but not its recipient, so this tries each such key. */
export async function createSealedStreamCoder(
  input: Input,
  identities: readonly SecretKey<AgeKind>[],
): Promise<Coder> {
  const header = await input.peekBytes(HEADER_BYTES);
  const name = ALGORITHM_NAMES[Buffer.from(header).toString('hex', MAGIC.length)];
  const suite = hpke(name ? (ALGORITHMS[name].scheme as never) : ecdh);
  const createCoder = (key: SecretKey): Coder => CODER.read(suite.openStream(key as never));
  const keys = identities.filter(({ kind }) => kind === (name ?? 'ecdh'));
  for (const [index, key] of keys.entries()) {
    if (index === keys.length - 1 || (await canOpenStream(input, createCoder(key))))
      return createCoder(key);
  }
  const reason = `is a sealed stream for ${name ?? 'Curve9767'}: no identity matches`;
  throw new Failure(`${input.name} ${reason}`, 1);
}
