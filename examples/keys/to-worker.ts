/** Hands a key to worker.ts, whose bundle is at `url`, and has it sign a message. */
import type { SchnorrSecretKey } from 'curve9767';

export function signInWorker(
  url: string | URL,
  message: Uint8Array,
  secretKey: SchnorrSecretKey,
): Promise<Uint8Array> {
  const worker = new Worker(url, { type: 'module' });
  return new Promise<Uint8Array>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => reject(new Error(event.message ?? `${url} did not load`));
    worker.postMessage({ key: secretKey.export(), message });
  }).finally(() => worker.terminate());
}
