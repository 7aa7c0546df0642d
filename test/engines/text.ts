/** Modules to and from WebAssembly's text format, by the pinned Binaryen. */
import { pathToFileURL } from 'node:url';
import { findTool } from '../../scripts/toolchain.ts';
import { shippedModule } from '../support/native/modules.ts';

const prefix = findTool('binaryen');
export const needsBinaryen = { '`npm run tools -- binaryen`': prefix };

const entry = prefix && `${prefix}/node_modules/binaryen/index.js`;
const binaryen = entry && (await import(pathToFileURL(entry).href)).default;

function convert(module, emit) {
  module.setFeatures(binaryen.Features.SIMD128 | binaryen.Features.SignExt);
  const result = module[emit]();
  module.dispose();
  return result;
}

/** Each instruction opens a line, and its operands follow in order. */
export const shippedText = async (name) =>
  convert(binaryen.readBinary(await shippedModule(name)), 'emitText');

export const assemble = (text) => convert(binaryen.parseText(text), 'emitBinary');
