/** The calls that are timed, with fixed against random secrets. */
import type { Api } from '../../scripts/load-api.ts';
import { type Sample, type Verdict, welch } from './welch.ts';

export interface Settings {
  readonly filter: string;
  /** For each call on each back end. */
  readonly seconds: number;
}

export interface Result extends Verdict {
  readonly backend: string;
  readonly call: string;
}

/** A call that is known to leak. A run that does not see it shows nothing. */
export const CONTROL = 'msmVartime (control)';

const BATCH = 16;
const ROUND = 128;
const WARM_UP_SHARE = 0.2;

/** Each takes 32 secret bytes, does its untimed preparation, and gives the call to time. */
function probesOf(api: Api): Record<string, (secret: Uint8Array) => () => unknown> {
  const { ecdh, schnorr, Point, Scalar } = api;
  const peer = ecdh.keygen().publicKey;
  const P = Point.fromBytes(peer);
  const many = <T>(value: T): T[] => Array(BATCH).fill(value);
  const [peers, points, tag] = [many(peer), many(P), { DST: 'timing' }];
  const given =
    <T>(prepare: (secret: Uint8Array) => T) =>
    (call: (prepared: T) => unknown) =>
    (secret: Uint8Array) => {
      const prepared = prepare(secret);
      return () => call(prepared);
    };
  const bytes = given((secret) => secret);
  const own = given((secret) => ecdh.keygen(secret).secretKey);
  const signer = given((secret) => schnorr.keygen(secret).secretKey);
  const scalar = given(Scalar.reduce);
  return {
    keygen: bytes(ecdh.keygen),
    deriveKey: own((key) => ecdh.deriveKey(key, peer)),
    getSharedSecrets: own((key) => ecdh.getSharedSecrets(key, peers)),
    sign: signer((key) => schnorr.sign(peer, key)),
    signMany: signer((key) => schnorr.signMany(peers, key)),
    hashToCurve: bytes((secret) => api.hashToCurve(secret, tag)),
    multiply: scalar((k) => P.multiply(k)),
    'BASE.multiply': scalar((k) => Point.BASE.multiply(k)),
    msm: scalar((k) => Point.msm(points, many(k))),
    'Scalar.invert': scalar((k) => k.invert()),
    [CONTROL]: scalar((k) => Point.msmVartime([P], [k])),
  };
}

/** Both classes get fresh objects, made by the same steps and in a random order. */
function timeRound(probe: (secret: Uint8Array) => () => unknown): Sample[] {
  const classes = crypto.getRandomValues(new Uint8Array(ROUND)).map((byte) => byte & 1);
  const calls = Array.from(classes, (fixed) => {
    // The fixed secret is 1, which as a scalar has the fewest digits.
    const random = crypto.getRandomValues(new Uint8Array(32));
    return probe(random.map((byte, i) => (byte & (fixed - 1)) | (i ? 0 : fixed)));
  });
  const times = calls.map((call) => {
    const start = performance.now();
    call();
    return performance.now() - start;
  });
  return times.map((time, i) => ({ fixed: classes[i] === 1, nanoseconds: 1e6 * time }));
}

function timeFor(seconds: number, probe: (secret: Uint8Array) => () => unknown): Sample[] {
  const samples: Sample[] = [];
  const end = performance.now() + 1000 * seconds;
  while (performance.now() < end) samples.push(...timeRound(probe));
  return samples;
}

export function timeAll(
  copies: readonly (readonly [string, Api])[],
  { filter, seconds }: Settings,
  progress: (message: string) => void,
): Result[] {
  const wanted = new RegExp(filter, 'i');
  return copies.flatMap(([backend, api]) =>
    Object.entries(probesOf(api))
      .filter(([call]) => call === CONTROL || wanted.test(`${backend} ${call}`))
      .map(([call, probe]) => {
        progress(`${backend} ${call}`);
        timeFor(WARM_UP_SHARE * seconds, probe);
        return { backend, call, ...welch(timeFor(seconds, probe)) };
      }),
  );
}
