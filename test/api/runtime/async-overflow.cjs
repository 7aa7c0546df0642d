/** Makes async calls at every depth near the stack's limit, between calls that have room. */
const { ecdh, schnorr } = require('curve9767');

const own = ecdh.keygen();
const signer = schnorr.keygen();
const [short, long] = [32, 5000].map((length) => new Uint8Array(length).fill(1));
const KINDS = [
  [ecdh, 'deriveKey', own.secretKey, own.publicKey],
  [schnorr, 'sign', short, signer.secretKey],
  [schnorr, 'sign', long, signer.secretKey],
  [schnorr, 'verify', schnorr.sign(long, signer.secretKey), long, signer.publicKey],
];
const report = { pending: 0, unhandled: 0, wrong: 0, overflowed: false };
process.on('unhandledRejection', () => report.unhandled++);
process.on('exit', () => console.log(JSON.stringify(report)));

function settle(call, expected, mayOverflow) {
  report.pending++;
  const check = (right) => {
    report.pending--;
    if (!right) report.wrong++;
  };
  return call.then(
    (result) => check(String(result) === expected),
    (error) => check(mayOverflow && error instanceof RangeError),
  );
}

async function dive([on, method, ...args], eachFrame) {
  const expected = String(on[method](...args));
  const call = () => on[`${method}Async`](...args);
  const [before, deep] = [call(), []];
  let frames = 400;
  (function down() {
    try {
      down();
    } catch {}
    for (let i = 0; frames > 0 && i < eachFrame; i++) {
      try {
        deep[deep.length] = call();
      } catch {
        report.overflowed = true;
      }
    }
    frames--;
  })();
  await Promise.all([
    ...[before, call()].map((promise) => settle(promise, expected, false)),
    ...deep.map((promise) => settle(promise, expected, true)),
  ]);
}

(async () => {
  for (const kind of KINDS) for (const eachFrame of [1, 3]) await dive(kind, eachFrame);
  await dive(KINDS[1], 11);
})();
