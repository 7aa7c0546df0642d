/** A key-value store of bytes in IndexedDB. It contains no cryptography. */

export type Entries = Map<string, Uint8Array>;

const STORE_NAME = 'entries';

async function runTransaction<T>(
  name: string,
  mode: IDBTransactionMode,
  createRequests: (store: IDBObjectStore) => T,
): Promise<T> {
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    const request = indexedDB.open(name);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE_NAME);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  return new Promise<T>((resolve, reject) => {
    const transaction = database.transaction(STORE_NAME, mode, { durability: 'strict' });
    const requests = createRequests(transaction.objectStore(STORE_NAME));
    transaction.oncomplete = () => resolve(requests);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

/** Returns the entries whose keys start with `prefix`. */
export async function readEntries(name: string, prefix: string): Promise<Entries> {
  const prefixEnd =
    prefix.slice(0, -1) + String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1);
  const range = IDBKeyRange.bound(prefix, prefixEnd, false, true);
  const [keys, values] = await runTransaction(
    name,
    'readonly',
    (store) => [store.getAllKeys(range), store.getAll(range)] as const,
  );
  return new Map(keys.result.map((key, index) => [key as string, values.result[index]]));
}

export const readEntry = async (name: string, key: string): Promise<Uint8Array | undefined> =>
  (await runTransaction(name, 'readonly', (store) => store.get(key))).result;

/** Writes all of `entries` or none. */
export const writeEntries = (name: string, entries: Entries): Promise<void> =>
  runTransaction(name, 'readwrite', (store) => {
    for (const [key, value] of entries) store.put(value, key);
  });
