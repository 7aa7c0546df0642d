/** Headless Chromium, for tests and benchmarks. */
import { type Browser, chromium } from 'playwright-core';
import { findProgram } from './programs.ts';

export const findChromium = (): string | undefined =>
  process.env.CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome');

export function launchChromium(executablePath: string): Promise<Browser> {
  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking'];
  return chromium.launch({ executablePath, args });
}
