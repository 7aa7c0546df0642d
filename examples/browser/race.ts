/** The race's bar chart. race-worker.ts does the timing. */
import { addBar, element, setShare, show } from './dom.ts';
import { LANES, type Lane, ROUNDS, type Standings } from './lanes.ts';

const HYBRID_NOTE =
  'Each lane combines its curve with ML-KEM-768. Ours run HPKE; the others run X-Wing and ChaCha20-Poly1305, without a key schedule.';

export function setUpRace(): void {
  const operation = element<HTMLSelectElement>('operation');
  const bars = Object.entries(LANES).map(([lane, name]) => {
    const bar = addBar(element('lanes'), name, '–');
    bar.classList.toggle('ours', /^(Curve9767|Our)/.test(name));
    return { lane: lane as Lane, bar };
  });
  let worker: Worker | undefined;

  function stop(status: string): void {
    if (worker) worker.onmessage = null;
    worker?.terminate();
    worker = undefined;
    show('race', 'Start the race');
    show('race-status', status);
  }

  function draw({ round, rates }: Standings): void {
    const best = Math.max(...Object.values(rates));
    for (const { lane, bar } of bars) {
      const rate = rates[lane];
      const text = rate ? `${Math.round(rate).toLocaleString('en')} /s` : 'not offered';
      setShare(bar, (rate ?? 0) / best, text);
    }
    if (round < ROUNDS) return;
    const note = operation.value === 'hybridSeal' ? ` ${HYBRID_NOTE}` : '';
    stop(`Medians of ${ROUNDS} turns in one Worker. WebCrypto is native code.${note}`);
  }

  function reset(): void {
    stop('');
    for (const { bar } of bars) setShare(bar, 0, '–');
  }

  function start(): void {
    reset();
    show('race', 'Stop');
    show('race-status', 'Running…');
    worker = new Worker('race-worker.js', { type: 'module' });
    worker.onmessage = ({ data }) => draw(data);
    worker.onerror = ({ message }) =>
      stop(`The race failed: ${message ?? 'its script did not load'}`);
    worker.postMessage(operation.value);
  }

  element('race').addEventListener('click', () => (worker ? stop('Stopped.') : start()));
  operation.addEventListener('change', reset);
}
