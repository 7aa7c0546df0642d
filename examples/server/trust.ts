import { bytesToHex, ecdh } from 'curve9767';

/**
 * Returns the public keys in `text` as hex. Each line has one, as `curve9767 keygen` prints it or in
 * hex. `#` starts a comment.
 */
export function readPublicKeys(text: string, source: string): Set<string> {
  if (text.includes('\0')) throw new Error(`${source} is in UTF-16: save it as UTF-8`);
  const keys = new Set<string>();
  for (const [i, line] of text.split(/\r\n?|\n/).entries()) {
    const keyText = line.replace(/#.*/, '').trim();
    if (!keyText) continue;
    try {
      keys.add(bytesToHex(ecdh.importPublicKey(keyText)));
    } catch (cause) {
      const reason = (cause as Error).message;
      throw new Error(`${source}, line ${i + 1}: expected a public key: ${reason}`, { cause });
    }
  }
  if (!keys.size) throw new Error(`${source} lists no public key`);
  return keys;
}

export function trustList(text: string, source: string): (publicKey: Uint8Array) => boolean {
  const keys = readPublicKeys(text, source);
  return (publicKey) => keys.has(bytesToHex(publicKey));
}
