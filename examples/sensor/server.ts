/** A server that opens the readings of firmware.c, which anybody may pass on to it. */
import { createServer, type Server } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { ecdh, type SecretKey } from 'curve9767';
import { type Hpke, hpke } from 'curve9767/hpke';
import { mlkem768Curve9767 } from 'curve9767/hybrid';

/** By the kind of the server's key. A reading has 8 bytes. */
export const MODES = {
  ecdh: { box: hpke(ecdh), sealedLength: 56 },
  mlkem768curve9767: { box: hpke(mlkem768Curve9767), sealedLength: 1144 },
} as const;

export interface Reading {
  readonly number: number;
  readonly celsius: number;
}

/** Each reading is the body of a POST. The server emits `reading` for those that it accepts. */
export function createCollector(secretKey: SecretKey<keyof typeof MODES>, psk: Uint8Array): Server {
  const { box, sealedLength }: { box: Hpke<string>; sealedLength: number } = MODES[secretKey.kind];
  const options = { info: 'example reading v1', psk, pskId: 'sensor' };
  let next = 0;
  const server = createServer(async (request, response) => {
    const answer = (status: number): void =>
      void response.writeHead(status, { Connection: 'close' }).end();
    if (request.headers['content-length'] !== String(sealedLength)) return answer(400);
    const opened = await buffer(request)
      .then((sealed) => box.openAsync(sealed, secretKey, options))
      .catch(() => undefined);
    if (!opened) return answer(400);
    const fields = new DataView(opened.buffer);
    const number = fields.getUint32(0, true);
    // A sealed message can be sent twice, so it is the number inside that stops a replay.
    if (number < next) return answer(409);
    next = number + 1;
    server.emit('reading', { number, celsius: fields.getInt32(4, true) / 1000 } satisfies Reading);
    answer(204);
  });
  return server;
}
