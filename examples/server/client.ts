/** The client's side of the service, for a page and for Node. */
import type { Connection, ConnectOptions, Duplex, Noise } from 'curve9767/noise';

/** The client knows the server's key, and sends its own only to the holder of that. */
export const PATTERN = 'XK';
export const PROLOGUE = 'example service v1';
export const DEADLINE_MILLISECONDS = 10_000;

const MOST_BUFFERED = 2 ** 20;

/** For a new socket. A WebSocket cannot hold its sender back, so what arrives waits to be read. */
export function streamsOf(socket: WebSocket): Duplex {
  socket.binaryType = 'arraybuffer';
  const settled = new Promise((resolve) => {
    for (const event of ['open', 'error', 'close']) socket.addEventListener(event, resolve);
  });
  function hangUp(): void {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  const readable = new ReadableStream<Uint8Array>({
    start(controller) {
      socket.onmessage = ({ data }) => controller.enqueue(new Uint8Array(data));
      socket.onclose = () => controller.close();
    },
    cancel: hangUp,
  });
  const writable = new WritableStream<Uint8Array>({
    async write(bytes) {
      await settled;
      while (socket.readyState === socket.OPEN && socket.bufferedAmount > MOST_BUFFERED) {
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
      if (socket.readyState !== socket.OPEN) throw new Error(`${socket.url} is not connected`);
      socket.send(bytes as Uint8Array<ArrayBuffer>);
    },
    close: hangUp,
    abort: hangUp,
  });
  return { readable, writable };
}

export const connect = <Kind extends string>(
  protocol: Noise<Kind>,
  socket: WebSocket,
  keys: Pick<ConnectOptions<Kind>, 'secretKey' | 'peerPublicKey'>,
  milliseconds = DEADLINE_MILLISECONDS,
): Promise<Connection> =>
  protocol.connect(streamsOf(socket), PATTERN, {
    ...keys,
    prologue: PROLOGUE,
    signal: AbortSignal.timeout(milliseconds),
  });

/** Sends a text, ends that direction, and gives all that comes back. */
export async function ask({ readable, writable }: Connection, text: string): Promise<string> {
  const sent = new Blob([text]).stream().pipeTo(writable);
  const [answer] = await Promise.all([new Response(readable).text(), sent]);
  return answer;
}
