/** The page's secret keys, as exported text in IndexedDB. Any script of the same origin can read them. */
const DATABASE_NAME = 'curve9767-demo';
const STORE_NAME = 'keys';

/**
 * Calls `update` with the record `name`, or undefined, and resolves to its result after the commit.
 * One transaction covers the read and any write, so no other tab can write between them.
 */
export async function updateRecord<T>(
  name: string,
  update: (record: unknown, store: IDBObjectStore) => T,
): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const opening = indexedDB.open(DATABASE_NAME);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE_NAME);
  opening.onerror = () => reject(opening.error);
  opening.onsuccess = () => {
    const database = opening.result;
    try {
      const transaction = database.transaction(STORE_NAME, 'readwrite', { durability: 'strict' });
      transaction.onabort = () => reject(transaction.error);
      const store = transaction.objectStore(STORE_NAME);
      const reading = store.get(name);
      reading.onsuccess = () => {
        try {
          const result = update(reading.result, store);
          transaction.oncomplete = () => resolve(result);
        } catch (error) {
          reject(error);
          transaction.abort();
        }
      };
    } catch (error) {
      reject(error);
    } finally {
      database.close(); // takes effect when the transaction has finished
    }
  };
  return promise;
}
