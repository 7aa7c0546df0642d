/**
 * `npm run sensor [-- COUNT] [--post-quantum]` runs the firmware in an emulator, and relays its bytes
 * to the server.
 */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { ecdh } from 'curve9767';
import { mlkem768Curve9767 } from 'curve9767/hybrid';
import { inRepository } from '../../native/firmware/toolchain.ts';
import { command } from '../command.ts';
import { Board, buildFirmware } from '../device/board.ts';
import { createCollector, MODES, type Reading } from './server.ts';

const POST_QUANTUM_OPTION = '--post-quantum';
const BUILD_DIRECTORY = inRepository('.cache/m0/sensor');

/** Returns the compiler inputs that select the hybrid seal, and define its key. */
function writeHybridInputs(publicKey: Uint8Array): string[] {
  const path = join(BUILD_DIRECTORY, 'server_key.c');
  mkdirSync(BUILD_DIRECTORY, { recursive: true });
  writeFileSync(path, `const unsigned char SERVER_PUBLIC_KEY[] = {${publicKey.join()}};\n`);
  return ['-DPOST_QUANTUM', path];
}

await command(async (args) => {
  const isPostQuantum = args.includes(POST_QUANTUM_OPTION);
  const [count = '5'] = args.filter((arg) => arg !== POST_QUANTUM_OPTION);
  if (!/^[1-9]\d*$/.test(count)) {
    throw new Error(`Usage: npm run sensor -- [NUMBER_OF_READINGS] [${POST_QUANTUM_OPTION}]`);
  }
  const { secretKey, publicKey } = (isPostQuantum ? mlkem768Curve9767 : ecdh).keygen();
  const extraInputs = isPostQuantum ? writeHybridInputs(publicKey) : [];
  const firmware = buildFirmware(BUILD_DIRECTORY, 'examples/sensor/firmware.c', extraInputs);
  const psk = randomBytes(32);
  const { sealedLength } = MODES[secretKey.kind];
  const server = createCollector(secretKey, psk).on('reading', ({ number, celsius }: Reading) =>
    console.log(`Reading ${number}: ${celsius.toFixed(1)} °C, opened from ${sealedLength} bytes`),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const board = new Board(firmware, psk, publicKey.subarray(-32));
  let [received, remainingCount] = [Buffer.alloc(0), Number(count)];
  for await (const chunk of board) {
    received = Buffer.concat([received, chunk]);
    for (; remainingCount && received.length >= sealedLength; remainingCount--) {
      const body = received.subarray(0, sealedLength);
      const { status } = await fetch(url, { method: 'POST', body });
      if (status !== 204) throw new Error(`The server answered ${status}`);
      received = received.subarray(sealedLength);
    }
    if (!remainingCount) break;
  }
  server.close();
  if (remainingCount) throw new Error(`The sensor stopped: ${board.log.trim()}`);
});
