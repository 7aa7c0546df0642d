import { backend } from 'curve9767';
import { show } from './dom.ts';
import { setUpPoint } from './point.ts';
import { setUpRace } from './race.ts';
import { setUpReceiving } from './receive.ts';
import { setUpSending } from './send.ts';
import { setUpSigning } from './sign.ts';
import { setUpVerifying } from './verify.ts';

// A file dropped outside a drop zone would otherwise replace the page and discard its inputs.
for (const type of ['dragover', 'drop'] as const) {
  addEventListener(type, (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = 'none';
  });
}

try {
  const { name } = backend();
  setUpSending();
  setUpRace();
  setUpPoint();
  await Promise.all([setUpReceiving(), setUpSigning(setUpVerifying())]);
  show('backend', `Running on ${name}`);
} catch (error) {
  show('backend', (error as Error).message);
}
