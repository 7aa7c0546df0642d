/** Text, hashed to a point and drawn. */
import { hashToCurve } from 'curve9767';
import { coefficientsOf, PRIME } from './coefficients.ts';
import { addBar, element, setShare, show } from './dom.ts';

const DOMAIN_TAG = 'curve9767 demo';

/** The message is in hex, so that no shell interprets the user's text. */
const formatCommand = (message: Uint8Array): string =>
  `node -p "require('curve9767').hashToCurve(Buffer.from('${message.toHex()}', 'hex'), { DST: '${DOMAIN_TAG}' }).toHex()"`;

export function setUpPoint(): void {
  const input = element<HTMLInputElement>('text');
  const list = element('coefficients');
  function draw(): void {
    const message = new TextEncoder().encode(input.value);
    const point = hashToCurve(message, { DST: DOMAIN_TAG });
    show('point-command', formatCommand(message));
    show('point', point.toHex());
    for (const [i, value] of coefficientsOf(point.toBytes()).entries()) {
      const bar = (list.children[i] as HTMLElement | undefined) ?? addBar(list, '');
      setShare(bar, value / PRIME, String(value));
    }
  }
  show('domain-tag', DOMAIN_TAG);
  input.addEventListener('input', draw);
  draw();
}
