/** `npm run device [-- COUNT]` builds the firmware, and runs it against a gateway for some readings. */
import { randomBytes } from 'node:crypto';
import { Duplex } from 'node:stream';
import { bytesToHex, ecdh } from 'curve9767';
import type { Duplex as Streams } from 'curve9767/noise';
import { inRepository } from '../../native/firmware/toolchain.ts';
import { command } from '../command.ts';
import { trustList } from '../server/trust.ts';
import { Board, buildFirmware } from './board.ts';
import { FIRMWARE, readings } from './gateway.ts';

await command(async ([count = '5']) => {
  if (!/^[1-9]\d*$/.test(count)) throw new Error('Usage: npm run device [-- NUMBER_OF_READINGS]');
  const firmware = buildFirmware(inRepository('.cache/m0/device'), FIRMWARE);
  const seed = randomBytes(32);
  const device = bytesToHex(ecdh.keygen(seed).publicKey);
  const { secretKey, publicKey } = ecdh.keygen();
  const party = { secretKey, trusts: trustList(device, 'the list of devices') };
  console.log(`Device  ${device}, with ${firmware.length} bytes of firmware`);
  console.log(`Gateway ${bytesToHex(publicKey)}`);

  const board = new Board(firmware, seed, publicKey);
  let number = 0;
  try {
    for await (const { celsius } of readings(Duplex.toWeb(board) as Streams, party)) {
      if (!number) console.log('Each side has authenticated the other.');
      console.log(`Reading ${number}: ${celsius.toFixed(1)} °C, decrypted`);
      if (++number === Number(count)) break;
    }
  } finally {
    if (board.log) console.error(`The device stopped: ${board.log.trim()}`);
    board.destroy();
  }
});
