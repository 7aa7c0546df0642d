/** The contenders that Node and the browser share. */
import type { Api } from '../scripts/load-api.ts';
import { curveContenders } from './curves/contenders.ts';
import { ed25519Contenders } from './curves/ed25519.ts';
import { hamburgContenders } from './curves/hamburg.ts';
import type { Host } from './host.ts';
import type { Contender } from './measure.ts';
import { ours } from './ours.ts';
import { createDalekBatchBaseline, dalek } from './peers/dalek.ts';
import { createHashWasmBaseline } from './peers/hash-wasm.ts';
import { libsodium, noble, webCrypto } from './peers/web.ts';
import { createAgeImplementations } from './protocols/age.ts';
import { groupContenders } from './protocols/group.ts';
import { createHybridImplementations } from './protocols/hybrid.ts';
import { protocolContenders } from './protocols/ours.ts';
import { createSymmetricImplementations } from './protocols/symmetric.ts';

export async function sharedContenders(host: Host): Promise<Contender[]> {
  const apis = await host.load<Api>('index', (api) => api.backend());
  return [
    ...apis.map(([, api]) => ours(api)),
    ...(await hamburgContenders(host)),
    ...(await ed25519Contenders(host)),
    await libsodium(),
    ...(host.dalek
      ? [dalek(host.dalek.library, host.dalek.module), createDalekBatchBaseline(host.dalek.library)]
      : []),
    await createHashWasmBaseline(),
    noble(),
    await webCrypto(host.browser),
    ...(await curveContenders(host)),
    ...(await protocolContenders(host)),
    ...(await createSymmetricImplementations(host)),
    ...(await createHybridImplementations(host)),
    ...(await groupContenders(host)),
    ...(await createAgeImplementations(host)),
  ];
}
