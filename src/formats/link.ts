import { deflateSync, inflateSync } from 'fflate';
import { hashText } from '../stats/random';
import { withoutSketches, type Outline } from '../tasks/own/outline';
import { fromBase64, toBase64 } from '../text/base64';

const VERSION = 1;
/** Several times the largest experiment. Inflating stops there, whatever the link says. */
const MAX_BYTES = 2 ** 18;

const checksum = (text: string) => (hashText(text) >>> 0).toString(36);

const withheld = (key: string, value: unknown) =>
  key === 'ownTask' && value ? withoutSketches(value as Outline) : value;

/** A value as text for an address: a version, its deflated JSON, and a checksum. */
export function packForLink(value: unknown): string {
  const base64 = toBase64(deflateSync(new TextEncoder().encode(JSON.stringify(value, withheld)), { level: 9 }));
  const packed = base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return `${VERSION}.${packed}.${checksum(packed)}`;
}

export function unpackFromLink(text: string): unknown {
  // A chat or a mail may add the sentence's punctuation.
  const [, version, packed = '', given] = /^(\d+)\.(?:([\w-]+)\.(\w+))?/.exec(text) ?? [];
  if (Number(version) > VERSION) throw new Error('It is from a later Lengthwise. Update to open it.');
  const damaged = new Error('It is cut short or damaged. Ask for it again, whole.');
  if (given !== checksum(packed) || packed.length > MAX_BYTES) throw damaged;
  try {
    const bytes = inflateSync(fromBase64(packed.replaceAll('-', '+').replaceAll('_', '/')), {
      out: new Uint8Array(MAX_BYTES),
    });
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw damaged;
  }
}
