import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

export async function digestOf(path: string): Promise<Uint8Array> {
  const hash = createHash('sha256');
  for await (const piece of createReadStream(path)) hash.update(piece);
  return hash.digest();
}
