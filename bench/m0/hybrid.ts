/** Counts the cycles, stack and flash of the hybrid calls, and checks that a seal opens in Node. */
import { join } from 'node:path';
import { hpke } from 'curve9767/hpke';
import { mlkem768Curve9767 } from 'curve9767/hybrid';
import { Aligned, type Argument } from '../../native/firmware/emulated/arguments.ts';
import { Caller } from '../../native/firmware/emulated/caller.ts';
import { linkImage, publicFunctions } from '../../native/firmware/toolchain.ts';
import { createSample, type ProgramFigures } from './programs.ts';

/** Flash is for a program with that call alone. For `seal_prepared`, it includes the peer's tables. */
export type HybridFigures = Record<
  'keygen' | 'prepare' | 'seal' | 'seal_prepared' | 'open',
  ProgramFigures
>;

const KEY_STRUCT_BYTES = 8708;
const CURVE_TABLES_OFFSET = 7412;
const SEALED_BYTES = 32 + 1136;

export function measureHybrid(directory: string, library: string): HybridFigures {
  const link = (keep: string[]) =>
    linkImage(join(directory, 'hybrid.elf'), { inputs: [library], keep });
  const caller = new Caller(link(publicFunctions()));
  function measureCall(name: keyof HybridFigures, ...args: Argument[]): ProgramFigures {
    const symbol = `curve9767_hybrid_${name}`;
    const { result, cycles, stack } = caller.call(symbol, ...args);
    if (result) throw new Error(`${symbol} failed with status ${result}.`);
    return { flash: link([symbol]).bytes.length, cycles, stack };
  }
  const [seed, random] = [createSample('seed'), createSample('random')];
  const { secretKey, publicKey } = mlkem768Curve9767.keygen(seed);
  const [key, reading] = [new Aligned(KEY_STRUCT_BYTES), createSample('reading')];
  const prepared = new Aligned(
    CURVE_TABLES_OFFSET + caller.call('curve9767_prepared_key_size').result,
  );
  const sealed = new Uint8Array(SEALED_BYTES);
  const figures = {
    keygen: measureCall('keygen', key, seed),
    prepare: measureCall('prepare', prepared, publicKey),
    seal: measureCall('seal', sealed, reading, 32, publicKey, null, random),
    seal_prepared: measureCall('seal_prepared', sealed, reading, 32, prepared, null, random),
    open: measureCall('open', new Uint8Array(32), sealed, SEALED_BYTES, key, null),
  };
  if (Buffer.compare(hpke(mlkem768Curve9767).open(sealed, secretKey), reading)) {
    throw new Error('curve9767_hybrid_seal_prepared sealed the wrong plaintext.');
  }
  figures.seal_prepared.flash += prepared.length;
  return figures;
}
