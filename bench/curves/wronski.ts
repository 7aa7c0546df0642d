/**
 * npm run bench:wronski: counts the operations of both routes of Wronski's paper, applies its cycle
 * model, and prints its Tables 4 to 7 next to the results.
 *
 * For a prime of L bits, a product takes L + 1 cycles in GF(p) and 5 to 7 more in GF(p^3), and a sum
 * takes 2. Half of the scalar's bits are set. The paper gives no formula for its totals, which match
 * exactly only with the terms in FITTED:
 * - A Weierstrass addition costs 11 products, although its formulas have 14.
 * - A Weierstrass doubling costs 12 sums, although its formulas have 11.
 * - The final inversion costs 386 products at every size, which is correct only for P-192. The
 *   Edwards route adds 21 products in GF(p^3), one product in GF(p) and one sum.
 */
import { curves } from '../../native/gen/prime/curves.ts';
import { bitLength } from '../../native/gen/prime/numbers.ts';
import { markdownTable } from '../report.ts';
import { type Count, CountedField } from './counted-field.ts';
import { isogenous, multiply, type Point, weierstrassLaw } from './wronski-formulas.ts';

/** Table 2: the cycles that a product in GF(p^3) takes beyond one in GF(p). */
const EXTRA: Readonly<Record<string, number>> = { p192: 6, p224: 6, p256: 7, p384: 5, p521: 5 };

/** As printed: Weierstrass by double-and-add and by ladder, then Tables 4 to 7's Edwards columns. */
const PRINTED: Readonly<Record<string, readonly number[]>> = {
  p192: [728930, 934082, 636536, 770648, 579224, 713336],
  p224: [975794, 1254562, 846472, 1028024],
  p256: [1258498, 1622146, 1089837, 1326893, 988461, 1225517],
  p384: [2747714, 3563522, 2336003, 2860931, 2111363, 2636291],
  p521: [4976978, 6476416, 4204204, 5166230, 3792353, 4754380],
};

const TABLES = [
  { title: 'Table 4: twisted Edwards, not unified', unified: false, twisted: true },
  { title: 'Table 5: twisted Edwards, unified', unified: true, twisted: true },
  { title: 'Table 6: Edwards, not unified', unified: false, twisted: false },
  { title: 'Table 7: Edwards, unified', unified: true, twisted: false },
];

const TITLES = {
  doubling: 'Weierstrass doubling',
  addition: 'Weierstrass addition',
  edwardsDoubling: 'Twisted Edwards doubling',
  edwardsAddition: 'Twisted Edwards addition',
};

/** What the printed figures imply, where the formulas give another count or none. */
const FITTED = { additionProducts: 11, doublingSums: 12, inversion: 386, extensionProducts: 21 };

/** Counts each formula, once both routes have given the same multiple of the base point. */
const counted = curves.flatMap((curve) => {
  if (curve.family !== 'nist') return [];
  const field = new CountedField(curve.p, BigInt(curve.c));
  const edwards = isogenous(field, curve.r0.map(BigInt), curve.r1.map(BigInt));
  const [plain, { law }] = [weierstrassLaw(field), edwards];
  const P: Point = [[BigInt(curve.x)], [BigInt(curve.y)], [1n]];
  const [image, half] = [edwards.image(P[0], P[1]), BigInt(curve.order) / 5n];
  const [Q, R] = [multiply(plain, 2n * half, P), multiply(law, half, image)];
  if (!edwards.returnsTo(R, Q)) throw new Error(`the routes disagree on ${curve.name}`);
  const counts = {
    doubling: field.count(() => plain.double(Q)),
    addition: field.count(() => plain.add(Q, P)),
    edwardsDoubling: field.count(() => law.double(R)),
    edwardsAddition: field.count(() => law.add(R, image)),
  };
  return [{ name: curve.name, bits: bitLength(curve.p), counts }];
});

type Counted = (typeof counted)[number];

/** A product takes `product` cycles, and a sum 2. */
const cycles = ({ products, sums }: Count, product: number): number =>
  products * product + 2 * sums;
const less = (count: Count, saved: number): Count => ({
  ...count,
  products: count.products - saved,
});

/** Half of the scalar's bits are set. The ladder adds at every bit. */
function weierstrassCycles({ bits, counts }: Counted, ladder: boolean, fitted: boolean): number {
  const M = bits + 1;
  const addition = { ...counts.addition, ...(fitted && { products: FITTED.additionProducts }) };
  const doubling = { ...counts.doubling, ...(fitted && { sums: FITTED.doublingSums }) };
  const additions = (ladder ? bits : bits / 2) * cycles(addition, M);
  return Math.ceil(bits * cycles(doubling, M) + additions + FITTED.inversion * M);
}

/** With a = 1 each formula saves a product, and a dedicated addition saves another, as Z2 = 1. */
function edwardsCycles(
  { name, bits, counts }: Counted,
  unified: boolean,
  twisted: boolean,
): number {
  const [M, m] = [bits + 1, bits + 1 + (EXTRA[name] as number)];
  const saved = twisted ? 0 : 1;
  const addition = cycles(less(counts.edwardsAddition, unified ? saved : saved + 1), m);
  const doubling = unified ? addition : cycles(less(counts.edwardsDoubling, saved), m);
  const fixed = FITTED.extensionProducts * m + (FITTED.inversion + 1) * M + 2;
  return Math.ceil(bits * doubling + (bits / 2) * addition + fixed);
}

const percent = (part: number, whole: number): string => ((100 * part) / whole).toFixed(2);

const operations = Object.entries((counted[0] as Counted).counts).map(([name, count]) => [
  TITLES[name as keyof typeof TITLES],
  `${count.products}`,
  `${count.sums}`,
]);
console.log(markdownTable([['Counted', 'Products', 'Sums'], ...operations]));

let [figures, matches] = [0, 0];
for (const [i, { title, unified, twisted }] of TABLES.entries()) {
  const rows = counted.flatMap((curve) => {
    const printed = [PRINTED[curve.name]?.[+unified], PRINTED[curve.name]?.[2 + i]];
    const [plain, edwards] = printed;
    if (!plain || !edwards) return [];
    const ours = [
      weierstrassCycles(curve, unified, true),
      edwardsCycles(curve, unified, twisted),
    ] as const;
    const asCounted = weierstrassCycles(curve, unified, false);
    figures += 2;
    matches += ours.filter((figure, column) => figure === printed[column]).length;
    const shares = [
      percent(edwards, plain),
      percent(ours[1], ours[0]),
      percent(ours[1], asCounted),
    ];
    return [[curve.name, plain, ours[0], edwards, ours[1], ...shares].map(String)];
  });
  const heading = ['Curve', 'Weierstrass, paper', 'Recomputed', 'Edwards, paper', 'Recomputed'];
  const shares = ['%, paper', 'Recomputed', 'With the counts above'];
  console.log(`\n${title}\n\n${markdownTable([[...heading, ...shares], ...rows])}`);
}
console.log(`\n${matches} of ${figures} cycle counts match the paper.`);
