/** A panel's own key pair. It persists across reloads, and is saved and opened as a key file of the command. */
import type { KeyPair } from 'curve9767';
import { PURPOSE_NAMES, type Purpose } from '../../src/cli/key-files.ts';
import { on, show } from './dom.ts';
import { onKeyFile, setFieldError } from './fields.ts';
import { updateRecord } from './key-store.ts';
import type { KeyPairType } from './keys.ts';
import { createResultBox, saveFile } from './results.ts';

const NOT_STORED = 'The key shown here is lost on reload, unless you save the secret key.';
const DAMAGED_WARNING = `The key stored in this browser is damaged, and was left as it is. ${NOT_STORED}`;
const OTHER_TAB_WARNING = `Another tab has stored a different key: reload to use it. ${NOT_STORED}`;
const REPLACE_QUESTION =
  'Replace your secret key? Unless you have saved it, it is lost for good, and you can no longer';
const KEY_USES: Readonly<Record<Purpose, string>> = {
  encrypt: 'decrypt what was sent to its public key',
  sign: 'sign for its public key',
};

const formatStorageWarning = (error: unknown): string =>
  `This browser's storage failed (${(error as Error | null)?.name}). ${NOT_STORED}`;

/** Loads the stored key of `keyType`, or stores a new one. Resolves to a getter for the current pair. */
export async function setUpOwnKey<Pair extends KeyPair<string>>(
  id: string,
  keyType: KeyPairType<Pair>,
  onChange: () => unknown,
): Promise<() => Pair> {
  const { purpose, generateKeys, parseKeys, formatPublicKey, formatKeyFile } = keyType;
  const showPublicKey = createResultBox(id, `your public key for ${PURPOSE_NAMES[purpose]}`);
  const showWarning = (text: string): void => show(`${id}-storage`, text);
  const otherTabs = new BroadcastChannel(`curve9767-demo-${purpose}`);
  let keys = generateKeys();
  /** Public key text of the last record that this tab read or wrote. It replaces no other key. */
  let expectedPublicText: string | undefined;

  /** Returns undefined if `record` is damaged. */
  function parseRecord(record: unknown): Pair | undefined {
    try {
      return typeof record === 'string' ? parseKeys(record, 'the record') : undefined;
    } catch {
      return undefined;
    }
  }

  function showKeys(): void {
    showPublicKey({ text: formatPublicKey(keys), name: `${purpose}.pub` });
  }

  async function loadKeys(): Promise<void> {
    const stored = parseRecord(
      await updateRecord(purpose, (record, store) => {
        if (record !== undefined) return record;
        const text = formatKeyFile(keys);
        store.add(text, purpose);
        return text;
      }),
    );
    if (!stored) return showWarning(DAMAGED_WARNING);
    keys.secretKey.destroy();
    keys = stored;
    expectedPublicText = formatPublicKey(keys);
  }

  /** Resolves to false, without writing, if another tab has stored a different key. */
  function storeKeys(next: Pair): Promise<boolean> {
    return updateRecord(purpose, (record, store) => {
      const stored = parseRecord(record);
      stored?.secretKey.destroy();
      const replaceable = [expectedPublicText, formatPublicKey(next)];
      if (stored && !replaceable.includes(formatPublicKey(stored))) return false;
      if (!stored && record !== undefined) store.add(record, `${purpose}-damaged-${Date.now()}`);
      store.put(formatKeyFile(next), purpose);
      return true;
    });
  }

  async function replaceKeys(next: Pair): Promise<void> {
    const nextPublicText = formatPublicKey(next);
    const isSameKey = nextPublicText === formatPublicKey(keys);
    if (!isSameKey && !confirm(`${REPLACE_QUESTION} ${KEY_USES[purpose]}.`)) {
      return next.secretKey.destroy();
    }
    setFieldError(id);
    try {
      if (await storeKeys(next)) {
        expectedPublicText = nextPublicText;
        otherTabs.postMessage(nextPublicText);
        showWarning('');
      } else {
        showWarning(OTHER_TAB_WARNING);
      }
    } catch (error) {
      showWarning(formatStorageWarning(error));
    }
    keys.secretKey.destroy();
    keys = next;
    showKeys();
    onChange();
  }

  otherTabs.onmessage = ({ data }) =>
    showWarning(data === formatPublicKey(keys) ? '' : OTHER_TAB_WARNING);
  await loadKeys().catch((error) => showWarning(formatStorageWarning(error)));
  showKeys();

  on(`${id}-new`, 'click', () => replaceKeys(generateKeys()));
  on(`${id}-keep`, 'click', () => saveFile(`${purpose}.key`, formatKeyFile(keys)));
  onKeyFile(id, (content) => replaceKeys(parseKeys(content, 'that file')));
  return () => keys;
}
