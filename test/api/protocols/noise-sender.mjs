// A client for noise-shutdown.test.ts. It fills the socket's buffers, prints the byte count and closes.
import { writeSync } from 'node:fs';
import { connect } from 'node:net';
import { Duplex } from 'node:stream';
import { ecdh } from 'curve9767';
import { noise } from 'curve9767/noise';

const { port, allowHalfOpen, shouldCancel, shouldExit } = JSON.parse(process.argv[2]);
const socket = connect({ port, host: '127.0.0.1', allowHalfOpen });
const { readable, writable } = await noise(ecdh).connect(Duplex.toWeb(socket), 'NN');
if (shouldCancel) await readable.cancel();
const writer = writable.getWriter();
let byteCount = 0;
for (; socket.writableLength < 30_000; byteCount += 1000) await writer.write(new Uint8Array(1000));
writeSync(1, String(byteCount));
await writer.close();
if (shouldExit) process.exit();
