/** A node:http server that answers Noise over WebSocket. All that a session knows ends with it. */
import { createServer, type RequestListener, type Server } from 'node:http';
import { Duplex } from 'node:stream';
import type { ConnectOptions, Noise } from 'curve9767/noise';
import { createWebSocketStream, WebSocketServer } from 'ws';
import { DEADLINE_MILLISECONDS, PATTERN, PROLOGUE } from './client.ts';

export interface Settings {
  /** From the moment that a socket is accepted to the end of its handshake. */
  readonly milliseconds?: number;
  /** How many sockets may be within that time. Any more are closed at once. */
  readonly mostPending?: number;
  /** Answers plain HTTP. */
  readonly onRequest?: RequestListener;
}

/** The longest message of Noise, after its length. */
const MOST_MESSAGE_BYTES = 2 + 65535;

const askForUpgrade: RequestListener = (_, response) => {
  response.writeHead(426, { Upgrade: 'websocket' }).end('Upgrade to a WebSocket\n');
};

/** The server emits `session` with a Connection, and `refusal` with the error of a failed attempt. */
export function createService<Kind extends string>(
  protocol: Noise<Kind>,
  party: Pick<ConnectOptions<Kind>, 'secretKey' | 'trusts'>,
  {
    milliseconds = DEADLINE_MILLISECONDS,
    mostPending = 1000,
    onRequest = askForUpgrade,
  }: Settings = {},
): Server {
  const server = createServer(onRequest);
  const upgrades = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MOST_MESSAGE_BYTES,
  });
  const pending = new Map<Duplex, { timer: NodeJS.Timeout; signal: AbortSignal }>();
  function settle(socket: Duplex): void {
    clearTimeout(pending.get(socket)?.timer);
    pending.delete(socket);
  }

  server.on('connection', (socket) => {
    if (pending.size >= mostPending) return void socket.destroy();
    const deadline = new AbortController();
    const timer = setTimeout(() => {
      deadline.abort(new Error('the handshake took too long'));
      socket.destroy();
    }, milliseconds);
    pending.set(socket, { timer, signal: deadline.signal });
    socket.on('close', () => settle(socket));
  });

  return server.on('upgrade', (request, socket, head) => {
    upgrades.handleUpgrade(request, socket, head, async (webSocket) => {
      const streams = Duplex.toWeb(createWebSocketStream(webSocket));
      const options = { ...party, prologue: PROLOGUE, signal: pending.get(socket)?.signal };
      const connection = await protocol.accept(streams, PATTERN, options).catch((error) => {
        socket.destroy();
        server.emit('refusal', error);
      });
      settle(socket);
      if (connection) server.emit('session', connection);
    });
  });
}
