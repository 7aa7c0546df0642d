/** Runs the benchmark in Node and in headless Chromium. */
import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { loadEntry, runnableApis } from '../scripts/load-api.ts';
import { runPage } from './chromium-page.ts';
import { nativeCurvePeers } from './curves/native-peers.ts';
import type { Host } from './host.ts';
import { measure, type Result, type Settings } from './measure.ts';
import { nodeCrypto, sodiumNative } from './peers/node.ts';
import { createNativeHybridBaselines } from './protocols/hybrid-native.ts';
import { nativeProtocolPeers } from './protocols/native-peers.ts';
import { createNativeSymmetricBaselines } from './protocols/symmetric-native.ts';
import { sharedContenders } from './suites.ts';

export interface Run {
  readonly engine: string;
  readonly results: readonly Result[];
}

type Progress = (message: string) => void;

const DALEK = 'bench/dalek/pkg/dalek';
export const hasDalek = (): boolean => existsSync(`${DALEK}_bg.wasm`);

export async function inNode(settings: Settings, progress: Progress): Promise<Run> {
  const names = runnableApis().map(([name]) => name);
  const host: Host = {
    browser: false,
    load: async (entry, use) => names.map((name) => [name, loadEntry(entry, name, use)]),
    dalek: hasDalek()
      ? {
          library: await import(pathToFileURL(`${DALEK}.js`).href),
          module: readFileSync(`${DALEK}_bg.wasm`),
        }
      : undefined,
  };
  const contenders = [
    nodeCrypto(),
    sodiumNative(),
    ...nativeCurvePeers(),
    ...nativeProtocolPeers(),
    ...createNativeSymmetricBaselines(),
    ...createNativeHybridBaselines(),
    ...(await sharedContenders(host)),
  ];
  const results = await measure(contenders, settings, (message) => progress(`Node ${message}`));
  return { engine: `Node ${process.versions.node}`, results };
}

export const inChromium = (program: string, settings: Settings, progress: Progress): Promise<Run> =>
  runPage<Result>(program, 'bench/page.ts', settings, progress);
