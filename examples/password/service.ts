/**
 * A login service that never sees a password. The client turns its password into a signing key, with
 * the server's help, and the server stores only the public key. Serve it over TLS.
 */
import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { type SecretKey, schnorr } from 'curve9767';
import { poprf } from 'curve9767/oprf';

/** Each evaluation is one guess, so an account gets this many between logins. A real service also lets time restore them. */
const MOST_GUESSES = 10;
const MOST_BODY_BYTES = 64;

interface Account {
  publicKey?: Uint8Array;
  challenge?: Uint8Array | undefined;
  guesses: number;
}

/** Keep the key apart from the accounts: they are no use to a thief without it. */
export function createService(secretKey: SecretKey<'poprf'>): Server {
  const accounts = new Map<string, Account>();

  async function answer(request: IncomingMessage): Promise<[status: number, body?: Uint8Array]> {
    const [, step, user] = /^\/(start|register|login)\/(\w{1,32})$/.exec(request.url ?? '') ?? [];
    if (!user || !(Number(request.headers['content-length']) <= MOST_BODY_BYTES)) return [400];
    const body = await buffer(request);
    const account = accounts.get(user) ?? { guesses: 0 };
    accounts.set(user, account);
    if (step === 'start') {
      if (++account.guesses > MOST_GUESSES) return [429];
      // As `info`, the name makes a guess at one account useless at any other.
      const { evaluated, proof } = await poprf.blindEvaluateAsync(secretKey, body, { info: user });
      account.challenge = randomBytes(32);
      return [200, Buffer.concat([evaluated, proof, account.challenge])];
    }
    if (step === 'register') {
      if (account.publicKey) return [409];
      account.publicKey = schnorr.importPublicKey(body);
      return [204];
    }
    const { publicKey, challenge } = account;
    account.challenge = undefined;
    if (!publicKey || !challenge || !schnorr.verify(body, challenge, publicKey)) return [401];
    account.guesses = 0;
    return [204];
  }

  return createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(() => [400] as const);
    response.writeHead(status).end(body);
  });
}
