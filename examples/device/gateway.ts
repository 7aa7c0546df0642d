/** The other end of the device's link. docs/embedded.md defines its messages. */
import { ecdh } from 'curve9767';
import { type ConnectOptions, type Duplex, noise } from 'curve9767/noise';

export const FIRMWARE = 'examples/device/firmware/main.c';

export interface Reading {
  /** The public key of the device that sent it. */
  readonly device: Uint8Array;
  readonly celsius: number;
}

const READING_BYTES = 4;
const RECEIPT = Uint8Array.of(1);

/**
 * Answers a device's handshake, and yields its readings. The first bad message throws, and ends the
 * session. A reading is acknowledged when the next is asked for, so after its consumer has stored it.
 */
export async function* readings(
  link: Duplex,
  party: Pick<ConnectOptions<'ecdh'>, 'secretKey' | 'trusts' | 'signal'>,
): AsyncGenerator<Reading> {
  const session = await noise(ecdh).accept(link, 'IK', { ...party, prologue: 'example device v1' });
  const writer = session.writable.getWriter();
  let held = Buffer.alloc(0);
  try {
    for await (const piece of session.readable) {
      for (
        held = Buffer.concat([held, piece]);
        held.length >= READING_BYTES;
        held = held.subarray(READING_BYTES)
      ) {
        // In IK, it is the first message of the transport that proves the device's key.
        yield { device: session.peerPublicKey as Uint8Array, celsius: held.readInt32LE() / 1000 };
        await writer.write(RECEIPT);
      }
    }
  } finally {
    await writer.abort();
  }
}
