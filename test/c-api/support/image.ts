import { Caller } from '../../../native/firmware/emulated/caller.ts';
import { buildLibrary, linkImage, publicFunctions } from '../../../native/firmware/toolchain.ts';

/** The whole library on the emulated chip, with every argument at an odd address. */
export function wholeLibrary(name, table, kernels) {
  const inputs = [buildLibrary(`.cache/m0/${name}`, table, undefined, kernels)];
  return new Caller(linkImage(`.cache/m0/${name}/all.elf`, { inputs, keep: publicFunctions() }), 1);
}
