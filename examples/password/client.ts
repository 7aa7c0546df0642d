/** The client of service.ts. It runs in a page too. */
import { type KeyPair, schnorr } from 'curve9767';
import { poprf } from 'curve9767/oprf';

export interface Service {
  readonly url: string;
  readonly publicKey: Uint8Array;
}

const post = ({ url }: Service, step: string, user: string, body: BodyInit): Promise<Response> =>
  fetch(`${url}/${step}/${encodeURIComponent(user)}`, { method: 'POST', body });

async function start(
  service: Service,
  user: string,
  password: string,
): Promise<[KeyPair<'schnorr'>, challenge: Uint8Array]> {
  const input = new TextEncoder().encode(password.normalize());
  using request = poprf.blind(input, { publicKey: service.publicKey, info: user });
  input.fill(0);
  const response = await post(service, 'start', user, request.blinded);
  if (!response.ok) throw new Error(`The service answered ${response.status}`);
  const bytes = await response.bytes();
  const seed = request.finalize({
    evaluated: bytes.subarray(0, 32),
    proof: bytes.subarray(32, 96),
  });
  const keys = schnorr.keygen(seed);
  seed.fill(0);
  return [keys, bytes.subarray(96)];
}

/** Gives false if the name is taken. */
export async function register(service: Service, user: string, password: string): Promise<boolean> {
  const [{ secretKey, publicKey }] = await start(service, user, password);
  secretKey.destroy();
  return (await post(service, 'register', user, publicKey)).ok;
}

export async function logIn(service: Service, user: string, password: string): Promise<boolean> {
  const [keys, challenge] = await start(service, user, password);
  using secretKey = keys.secretKey;
  return (await post(service, 'login', user, schnorr.sign(challenge, secretKey))).ok;
}
