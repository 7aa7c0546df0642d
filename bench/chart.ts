/** The bar chart that the README shows. */
import type { Run } from './engines.ts';
import { compare, microseconds } from './report.ts';

const JOBS = {
  getSharedSecret: 'key exchange',
  keygen: 'key generation',
  sign: 'sign',
  verify: 'verify',
  'getSharedSecrets of 1000': 'batch exchange',
};
const [WIDTH, LEFT, ROW, BAR] = [760, 140, 22, 330];

const escaped = (text: string): string => text.replace(/[<&>]/g, (c) => `&#${c.charCodeAt(0)};`);

/** Undefined if the runs lack one of its jobs. */
export function chart(runs: readonly Run[], cpu: string): string | undefined {
  const panels = runs.map(({ engine, results }) => ({
    engine,
    rows: Object.entries(JOBS).flatMap(([job, label]) => {
      const result = results.find((candidate) => candidate.job === job);
      const best = result && compare(result)[0];
      return best?.ratio ? [{ label, ...best, ratio: best.ratio }] : [];
    }),
  }));
  if (panels.some(({ rows }) => rows.length < Object.keys(JOBS).length)) return undefined;

  const unit = BAR / Math.max(...panels.flatMap(({ rows }) => rows.map((row) => row.ratio)));
  const parts: string[] = [];
  let y = 50;
  for (const { engine, rows } of panels) {
    y += ROW;
    parts.push(
      `<text x="16" y="${y}" font-weight="bold">${escaped(engine)}, ${rows[0]?.name}</text>`,
    );
    const top = y + 6;
    for (const { label, ratio, median, peer } of rows) {
      y += ROW;
      const end = LEFT + ratio * unit;
      const caption = `<tspan font-weight="bold">${ratio.toFixed(1)}×</tspan> ${peer}, ${microseconds(median)} µs`;
      parts.push(
        `<text x="16" y="${y}">${label}</text>`,
        `<rect x="${LEFT}" y="${y - 13}" width="${(end - LEFT).toFixed(0)}" height="16" rx="2" fill="#2f81f7"/>`,
        `<text x="${(end + 8).toFixed(0)}" y="${y}">${caption}</text>`,
      );
    }
    y += 8;
    parts.push(
      `<path d="M${(LEFT + unit).toFixed(0)} ${top}V${y}" stroke="#1f2328" stroke-dasharray="3"/>`,
    );
  }
  const title = 'Speed against the fastest X25519/Ed25519 that the platform can install';
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + 14}" width="${WIDTH}" font-family="sans-serif" font-size="13" fill="#1f2328" role="img">
<title>${title}</title>
<rect width="100%" height="100%" rx="6" fill="#fff"/>
<text x="16" y="26" font-size="15" font-weight="bold">${title}</text>
<text x="16" y="45" fill="#59636e">The dashed line is the baseline. One thread of ${escaped(cpu)}.</text>
${parts.join('\n')}
</svg>
`;
}
