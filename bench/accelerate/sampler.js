/** Times the calls of one workload file, inside a Node process or a page. */

/** @typedef {Record<string, (index: number) => unknown>} Calls */

/**
 * @param {Record<string, () => Promise<Calls>>} packages
 * @returns {(request: [string, string?, number?]) => Promise<string[] | number>} Returns a package's
 * call names, or the microseconds that one call takes, averaged over the given milliseconds.
 */
export function createSampler(packages) {
  /** @type {Record<string, Calls>} */
  const loaded = {};
  return async ([name, callName, milliseconds = 0]) => {
    loaded[name] ??= (await packages[name]?.()) ?? {};
    const call = loaded[name][callName ?? ''];
    if (!call) return Object.keys(loaded[name]);
    const start = performance.now();
    for (let count = 1; ; count++) {
      // Index 1 selects an invalid signature in workloads.js.
      const result = call(2 + (count % 64));
      if (result instanceof Promise) await result;
      const elapsed = performance.now() - start;
      if (elapsed >= milliseconds) return (1000 * elapsed) / count;
    }
  };
}
