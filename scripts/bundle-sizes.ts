/** What a page downloads for each way of importing the built package. */
import { gzipSync } from 'node:zlib';
import { build, type Plugin } from 'esbuild';

export interface Import {
  readonly title: string;
  readonly source: string;
  readonly conditions?: string[];
}

/** In bytes, minified by esbuild and gzipped. */
export interface BundleSize {
  readonly total: number;
  /** The same bundle with its WebAssembly modules emptied. */
  readonly javaScript: number;
}

const EVERYTHING = "export * from 'curve9767';";

export const IMPORTS = {
  everything: { title: 'Everything in curve9767', source: EVERYTHING },
  simdOnly: {
    title: 'The same, under curve9767-simd',
    source: EVERYTHING,
    conditions: ['curve9767-simd'],
  },
  bytesToHex: { title: 'bytesToHex alone', source: "export { bytesToHex } from 'curve9767';" },
  x25519: { title: 'x25519 alone', source: "export { x25519 } from 'curve9767/montgomery';" },
  ed25519: { title: 'ed25519 alone', source: "export { ed25519 } from 'curve9767/ed25519';" },
  sealing: {
    title: 'hpke with ecdh',
    source: "export { ecdh } from 'curve9767'; export { hpke } from 'curve9767/hpke';",
  },
  sealingX25519: {
    title: 'hpke with x25519',
    source: "export { x25519 } from 'curve9767/montgomery'; export { hpke } from 'curve9767/hpke';",
  },
  hybridSealing: {
    title: 'hpke with mlkem768Curve9767',
    source:
      "export { mlkem768Curve9767 } from 'curve9767/hybrid'; export { hpke } from 'curve9767/hpke';",
  },
  hybridSealingX25519: {
    title: 'hpke with mlkem768X25519',
    source:
      "export { mlkem768X25519 } from 'curve9767/hybrid'; export { hpke } from 'curve9767/hpke';",
  },
  ageX25519: {
    title: 'age with x25519',
    source: "export { x25519 } from 'curve9767/montgomery'; export { age } from 'curve9767/age';",
  },
  session: {
    title: 'noise with ecdh',
    source: "export { ecdh } from 'curve9767'; export { noise } from 'curve9767/noise';",
  },
  aead: { title: 'aead alone', source: "export { aead } from 'curve9767/aead';" },
  sha256: { title: 'sha256 alone', source: "export { sha256 } from 'curve9767/sha256';" },
} as const satisfies Record<string, Import>;

const withoutWebAssembly: Plugin = {
  name: 'without WebAssembly',
  setup(bundler) {
    bundler.onLoad({ filter: /generated[\\/]wasm-/ }, () => ({ contents: "export default '';" }));
  },
};

async function gzippedBytes({ source, conditions }: Import, plugins: Plugin[]): Promise<number> {
  const { outputFiles } = await build({
    stdin: { contents: source, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    minify: true,
    write: false,
    plugins,
    ...(conditions && { conditions }),
  });
  return gzipSync(outputFiles[0]?.contents ?? '').length;
}

export const bundleSize = async (row: Import): Promise<BundleSize> => ({
  total: await gzippedBytes(row, []),
  javaScript: await gzippedBytes(row, [withoutWebAssembly]),
});
