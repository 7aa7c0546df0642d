import { spawn } from 'node:child_process';

/** Starts a TypeScript program, and resolves once it has printed a loopback URL. */
export function startServer(...args) {
  const child = spawn(process.execPath, [...args]);
  const closed = new Promise((resolve) => child.on('close', resolve));
  async function stop() {
    child.kill();
    await closed;
  }
  const server = { url: '', log: '', stop };
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        server.log += text;
        server.url ||= server.log.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
        if (server.url) resolve(server);
      });
    }
    closed.then(() => reject(new Error(`${args[0]} ended: ${server.log}`)));
  });
}
