/** A Worker that signs. A key object cannot be cloned, so the page sends it `secretKey.export()`. */
import { schnorr } from 'curve9767';

addEventListener('message', ({ data }: MessageEvent<{ key: string; message: Uint8Array }>) => {
  const { secretKey } = schnorr.importKey(data.key);
  try {
    postMessage(schnorr.sign(data.message, secretKey));
  } finally {
    secretKey.destroy();
  }
});
