import { once } from 'node:events';
import { createServer } from 'node:http';
import { extname } from 'node:path';

const TYPES = { '.js': 'text/javascript', '.css': 'text/css' };

/** Serves { '/path': text } on loopback. A query such as ?csp=… sets that response's policy. */
export async function serveFiles(files, policy) {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    response.writeHead(pathname in files ? 200 : 404, {
      'Content-Type': TYPES[extname(pathname)] ?? 'text/html; charset=utf-8',
      'Content-Security-Policy': searchParams.get('csp') ?? policy,
    });
    response.end(files[pathname]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

export const POLICY = "script-src 'self' 'wasm-unsafe-eval'";
