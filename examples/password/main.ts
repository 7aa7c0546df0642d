/** `node examples/password/main.ts` starts the service on this machine, registers, and logs in. */
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { poprf } from 'curve9767/oprf';
import { logIn, register } from './client.ts';
import { createService } from './service.ts';

const { secretKey, publicKey } = poprf.keygen();
const server = createService(secretKey).listen(0, '127.0.0.1');
await once(server, 'listening');
const service = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, publicKey };

console.log('Registered:', await register(service, 'user1', 'open sesame'));
console.log('With the password:', await logIn(service, 'user1', 'open sesame'));
console.log('With another:', await logIn(service, 'user1', 'open barley'));
server.close();
