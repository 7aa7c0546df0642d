/** WebKitGTK's MiniBrowser on a virtual screen, through the few WebDriver commands that we need. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { vi } from 'vitest';
import { findProgram } from '../../scripts/programs.ts';

const [driver, xvfb] = [findProgram('WebKitWebDriver'), findProgram('xvfb-run')];
export const needsWebKit = { 'webkit2gtk-driver': driver, xvfb };

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Calls `use` with a function that opens a URL and evaluates an expression there. */
export async function withWebKit(env, use) {
  const port = await freePort();
  async function command(method, path, body) {
    const url = `http://127.0.0.1:${port}${path}`;
    const response = await fetch(url, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebDriver ${path}: ${value.error}: ${value.message}`);
    return value;
  }

  // In a group of their own, so that the screen, the driver and the browser end together.
  const group = spawn(xvfb, ['--auto-servernum', driver, '--host=127.0.0.1', `--port=${port}`], {
    env: { ...process.env, ...env },
    detached: true,
    stdio: 'ignore',
  });
  try {
    await vi.waitFor(() => command('GET', '/status'), { timeout: 60_000, interval: 100 });
    const capabilities = { alwaysMatch: { timeouts: { script: 240_000 } } };
    const session = `/session/${(await command('POST', '/session', { capabilities })).sessionId}`;
    await use(async (url, expression) => {
      await command('POST', `${session}/url`, { url });
      const script = `return ${expression}`;
      return command('POST', `${session}/execute/sync`, { script, args: [] });
    });
    await command('DELETE', session);
  } finally {
    if (group.exitCode === null) process.kill(-group.pid);
  }
}
