/** Names the addon's best back end, then runs the calls that remote.ts sends. */
const { writeFileSync } = require('node:fs');
const { readAll } = require('./pipe.cjs');

const addon = require('../../../prebuilds/linux-x64/curve9767.node');
const [exchangeBytes, backendAt] = process.argv.slice(2).map(Number);
const best = addon.backends.findIndex(({ module, missing }) => module === 'curve9767' && !missing);
writeFileSync(1, addon.backends[best].name.padEnd(16));
for (const lengths = new Uint32Array(3); readAll(0, new Uint8Array(lengths.buffer));) {
  const exchange = readAll(0, Buffer.alloc(exchangeBytes));
  const beside = Array.from(lengths, (length) => readAll(0, Buffer.alloc(length)));
  exchange.writeUInt32LE(best, 4 * backendAt);
  addon.run(exchange, ...beside);
  writeFileSync(1, Buffer.concat([exchange, beside[2]]));
}
