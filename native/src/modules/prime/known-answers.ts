/** The self-tests of the prime-field curves, from PARI/GP's outputs and from node:crypto. */
import { createHash, createPrivateKey, createPublicKey, sign } from 'node:crypto';
import type { KnownAnswer, KnownItem } from '../../../gen/manifest.ts';
import type { Curve } from '../../../gen/prime/curves.ts';
import { computeShake256, fromHex, readVectors } from '../../../gen/self-test.ts';
import { getShakeAnswer } from '../../symmetric/known-answers.ts';

interface Cases {
  readonly cases: Record<'scalar' | 'u' | 'point' | 'in' | 'out', string>[];
}
type Vectors = Record<'montgomery' | 'nist', Record<string, Cases>> &
  Record<'curve13318' | 'hamburg', Cases>;

const ED25519_PKCS8_PREFIX = '302e020100300506032b657004220420';

const parseLittleEndian = (bytes: Buffer): bigint =>
  BigInt(`0x${Buffer.from(bytes).reverse().toString('hex')}`);
const formatLittleEndian = (value: bigint): Buffer =>
  fromHex(value.toString(16).padStart(64, '0')).reverse();

/** The items whose scalars have the most distinct bytes, and so are not edge cases. */
function selectItems(items: KnownItem[]): KnownItem[] {
  const countDistinct = ({ inputs }: KnownItem): number => new Set(inputs?.[0]).size;
  return items
    .filter(({ output }) => output.some(Boolean))
    .sort((a, b) => countDistinct(b) - countDistinct(a))
    .slice(0, 3);
}

function getEd25519Answers({ order }: Curve): KnownAnswer[] {
  const [seed, message] = [computeShake256(32, 'seed'), computeShake256(70, 'message')];
  const der = Buffer.concat([fromHex(ED25519_PKCS8_PREFIX), seed]);
  const key = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  const publicKey = createPublicKey(key).export({ format: 'der', type: 'spki' }).subarray(-32);
  const signature = sign(null, message, key);
  const hashed = Buffer.concat([signature.subarray(0, 32), publicKey, message]);
  const challenge = parseLittleEndian(createHash('sha512').update(hashed).digest()) % BigInt(order);
  const inputs = [signature, publicKey, formatLittleEndian(challenge)];
  return [
    { operation: 'signWithSeed', items: [{ inputs: [seed], data: [message], output: signature }] },
    { operation: 'verify', items: [{ inputs, output: Buffer.alloc(0) }] },
  ];
}

function getCurveAnswers(curve: Curve): KnownAnswer[] {
  const { family, name, bytes } = curve;
  if (family === 'edwards') return getEd25519Answers(curve);
  const vectors = readVectors<Vectors>('prime-curves');
  if (family === 'hamburg') {
    const items = vectors.hamburg.cases.map((vector) => ({
      inputs: [formatLittleEndian(BigInt(vector.scalar)), fromHex(vector.in)],
      output: fromHex(vector.out),
    }));
    return [{ operation: 'multiply', items: selectItems(items).slice(0, 1) }];
  }
  const { cases } = (
    family === 'weierstrass' ? vectors.curve13318 : vectors[family][name]
  ) as Cases;
  const prefixLength = family === 'nist' ? 1 : 0;
  const items = cases.map(({ scalar, u, point, out }) => ({
    inputs: [fromHex(scalar), fromHex(u ?? point)],
    output: fromHex(out ?? '').subarray(prefixLength, prefixLength + bytes),
  }));
  const selected = selectItems(items);
  if (family === 'montgomery') return [{ operation: 'multiply', items: selected }];
  if (family === 'nist' && bytes <= 32) return [{ operation: 'ecdh', items: selected }];
  const single = { operation: 'ecdh', items: selected.slice(0, 1) };
  if (family !== 'nist') return [single];
  // Exchanges in lanes would take over 1 ms on P-384 and P-521, so the lanes check the results.
  const results = cases.slice(-3).map(({ out }) => ({
    inputs: [fromHex(out).subarray(prefixLength)],
    output: Buffer.alloc(0),
  }));
  return [single, { operation: 'check', items: results }];
}

export const getKnownAnswers = (curve: Curve): KnownAnswer[] => [
  getShakeAnswer(),
  ...getCurveAnswers(curve),
];
