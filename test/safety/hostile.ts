/** Ways to abuse each call of a catalogue. Each gives a line for every call that went wrong. */
import { methodOf } from './catalogue.ts';
import { detach, disguisesOf, isBytes, isRecord, onResizable, SAME } from './disguises.ts';

const isContainer = (value) => Array.isArray(value) || isRecord(value);

/** The path to each argument and to all that it holds, and to the receiver if it is an instance. */
function pathsIn(call) {
  const below = (value, path) => [
    path,
    ...(isContainer(value) ? Object.keys(value) : []).flatMap((key) =>
      below(value[key], [...path, key]),
    ),
  ];
  const isInstance = typeof call[0] === 'object' && !isRecord(call[0]);
  return call.flatMap((value, i) => (i || isInstance ? below(value, [i]) : []));
}

const at = (call, path) => path.reduce((value, key) => value[key], call);

function replace(call, path, value) {
  at(call, path.slice(0, -1))[path.at(-1)] = value;
  return call;
}

function textOf(value, signer) {
  if (isBytes(value)) return Buffer.from(value).toString('hex');
  if (isContainer(value)) return `[${Object.values(value).map((item) => textOf(item, signer))}]`;
  const sent = value?.blinded ?? value?.commitment ?? value?.announcement;
  if (sent) return textOf(sent);
  if (value?.digest) return textOf(value.digest());
  if (value?.export && !value.toBytes) return textOf(value.export('', 32));
  if (value?.update) return textOf(value.sign(signer));
  return value?.toBytes ? textOf(value.toBytes()) : String(value);
}

const isRefusal = (outcome) => outcome.startsWith('ERR_') && outcome !== 'ERR_BACKEND';

/** `check(make, outcome, report)` is run for each row. `outcome` gives a result or a code as text. */
const abuse = (check) => async (api, rows) => {
  const findings = [];
  const signer = api.schnorr?.keygen(new Uint8Array(32).fill(1)).secretKey;
  for (const [title, make] of Object.entries(rows)) {
    const method = make()[0][methodOf(title)];
    async function outcome([receiver, ...args], afterwards) {
      try {
        const result = Reflect.apply(method, receiver, args);
        if (result instanceof Promise) afterwards?.();
        return textOf(await result, signer);
      } catch (error) {
        return error instanceof api.Curve9767Error ? error.code : `uncoded ${error}`;
      }
    }
    const right = await outcome(make());
    const report = (path, how, got) =>
      findings.push(`${title}, ${path.join('.')} ${how}: ${got.slice(0, 80)}`);
    if (/^(ERR_|uncoded|false$)/.test(right) && !/equals|is0/.test(title))
      report([], 'plain', right);
    await check({ make, outcome, right, report, rows, title });
  }
  return findings;
};

export const disguised = abuse(async ({ make, outcome, right, report }) => {
  for (const path of pathsIn(make())) {
    for (const [i, [how, stale, plain]] of disguisesOf(at(make(), path)).entries()) {
      const hostile = plain === SAME ? disguisesOf(at(make(), path))[i][1] : stale;
      const got = await outcome(replace(make(), path, hostile));
      const expected =
        plain === SAME ? right : plain && (await outcome(replace(make(), path, plain)));
      if (plain ? got !== expected : !isRefusal(got)) report(path, how, got);
    }
  }
});

/** Each argument in turn is a view of the memory of another, one byte on. */
export const overlapping = abuse(async ({ make, outcome, report }) => {
  const plain = make();
  const paths = pathsIn(plain).filter((path) => isBytes(at(plain, path)));
  for (const first of paths) {
    for (const second of paths.filter((path) => path !== first)) {
      const memory = new Uint8Array(2 ** 15);
      memory.set(at(plain, first));
      const views = [first, second].map((path, i) =>
        memory.subarray(i, i + at(plain, path).length),
      );
      const call = ([a, b]) => replace(replace(make(), first, a), second, b);
      const expected = await outcome(call(views.map((view) => view.slice())));
      const got = await outcome(call(views));
      if (got !== expected) report(second, `over ${first.join('.')}`, got);
    }
  }
});

/** Puts each byte argument on a resizable buffer. Gives what can be done to the arguments. */
function spoilersOf(call) {
  const paths = pathsIn(call);
  // Unlike a key, a handshake that is destroyed ends the step that is under way.
  const keys = paths
    .map((path) => at(call, path))
    .filter((value) => value?.destroy && !value.write);
  const views = paths
    .filter((path) => isBytes(at(call, path)))
    .map((path) =>
      at(replace(call, path, onResizable(at(call, path), at(call, path).length)), path),
    );
  return {
    detaches: () => views.map(detach),
    shrinks: () => views.map((view) => view.buffer.resize(1)),
    destroys: () => keys.map((key) => key.destroy()),
  };
}

/** Makes every list, options object and key run `action` the nth time that any of them is looked at. */
function onLook(call, nth, action) {
  let looks = 0;
  const handler = new Proxy(Reflect, {
    get(_, trap) {
      if (looks++ === nth) action();
      return Reflect[trap];
    },
  });
  for (const path of pathsIn(call).reverse()) {
    const value = at(call, path);
    if (typeof value === 'object' && !isBytes(value))
      replace(call, path, new Proxy(value, handler));
  }
  return () => looks > nth;
}

/** At each look that the library takes, a getter spoils the arguments, or calls the library. */
export const interrupted = abuse(async ({ make, outcome, right, report, rows }) => {
  const others = Object.entries(rows).filter(([title]) =>
    /hashToCurve|scalarMult|Async$/.test(title),
  );
  for (const how of ['calls back', 'detaches', 'shrinks', 'destroys']) {
    for (let nth = 0, looked = true; looked; nth++) {
      const call = make();
      const inner = [];
      const callBack = () => {
        for (const [title, other] of others) {
          const [receiver, ...args] = other();
          inner.push(receiver[methodOf(title)](...args));
        }
      };
      const fired = onLook(call, nth, spoilersOf(call)[how] ?? callBack);
      const got = await outcome(call);
      await Promise.all(inner);
      const mayRefuse = how !== 'calls back';
      const refused = isRefusal(got) || got.endsWith(', destroyed)');
      if (got !== right && !(mayRefuse && refused)) report([nth], `getter ${how}`, got);
      looked = fired();
    }
  }
});

/** An argument too many is refused, but not what `map` adds, and nothing stops a wipe. */
export const overloaded = abuse(async ({ make, outcome, right, report, title }) => {
  const [receiver, ...args] = make();
  const most = receiver[methodOf(title)].length;
  const filled = () => Object.assign(make(), { length: 1 + most });
  for (const extra of [true, null, 'sha256', { passphrase: 'x' }, new Uint8Array(32)]) {
    const got = await outcome([...filled(), extra]);
    const expected = title.endsWith('.destroy') ? right : 'ERR_INVALID_ARGUMENT';
    if (got !== expected) report([most], `with ${extra} after it`, got);
  }
  if (args.length > most) report([most], 'is past the last parameter', right);
  const element = most ? [] : ['element'];
  for (const added of [[undefined], [...element, 0, ['element']]]) {
    const got = await outcome([...filled(), ...added]);
    if (got !== right) report([most], `with ${added.length} harmless ones after it`, got);
  }
});

/** An asynchronous call has all that it needs once it has returned its promise. */
export const spoiledInFlight = abuse(async ({ make, outcome, right, report }) => {
  for (const how of ['detaches', 'shrinks', 'destroys']) {
    const call = make();
    const got = await outcome(call, spoilersOf(call)[how]);
    if (got !== right) report([], `the caller ${how}`, got);
  }
});
