/** A page that opens a session with the server that it came from. */
import { ecdh } from 'curve9767';
import { noise } from 'curve9767/noise';
import { ask, connect } from './client.ts';

const find = (selector: string): HTMLElement => document.querySelector(selector) as HTMLElement;
const form = find('form') as HTMLFormElement;
// The key lasts until the page is closed. examples/notes shows how to store one.
const { secretKey, publicKey } = ecdh.keygen();

async function send(fields: FormData): Promise<string> {
  const peerPublicKey = ecdh.prepare(ecdh.importPublicKey(String(fields.get('server'))));
  const socket = new WebSocket(location.href.replace(/#.*/, ''));
  const connection = await connect(noise(ecdh), socket, { secretKey, peerPublicKey });
  return ask(connection, String(fields.get('message')));
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  find('output').textContent = '';
  find('output').textContent = await send(new FormData(form)).then(
    (answer) => `The server echoed: ${answer}`,
    (error) => `No session: ${error.message}`,
  );
});
find('#own').textContent = ecdh.exportPublicKey(publicKey);
find('button').removeAttribute('disabled');
