import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { chardet } from 'jschardet';

/** Given the other Latin code pages too, the detector misreads short Western files. */
const LIKELY = [
  'ascii',
  'utf-8',
  'utf-16',
  'utf-16-le',
  'utf-16-be',
  'cp1252',
  'cp1251',
  'gb18030',
  'big5hkscs',
  'shift_jis_2004',
  'euc_kr',
];

export function decode(bytes: Uint8Array, given?: string): { text: string; encoding: string } {
  // All of it is looked at, since a file's first accent may come late.
  const guess = chardet.detect(bytes, { includeEncodings: LIKELY, maxBytes: bytes.length + 1 });
  // A few accents among plain letters give the detector nothing to go on.
  const label = given ?? (guess.confidence < chardet.MINIMUM_THRESHOLD ? 'windows-1252' : String(guess.encoding));
  const encoding = normalizeEncoding(label.replace('16-', '16').replace(/^(ascii|null)$/, 'utf-8'));
  if (!encoding) throw new Error(`"${label}" is no encoding. Give one such as utf-8, windows-1250, gbk or shift_jis.`);
  return { text: legacyHookDecode(bytes, encoding), encoding };
}
