import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { chardet } from 'jschardet';

/**
 * The detector's candidates, with their labels on the web. Given the other Latin code pages too, it misreads short
 * Western files. A byte-order mark overrules any label.
 */
const DETECTED: Record<string, string | undefined> = {
  ascii: 'utf-8',
  'utf-8': 'utf-8',
  'utf-8-sig': 'utf-8',
  'utf-16': 'utf-16le',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  cp1252: 'windows-1252',
  cp1251: 'windows-1251',
  gb18030: 'gbk',
  big5hkscs: 'big5',
  cp932: 'shift_jis',
  cp949: 'euc-kr',
};

export function decode(bytes: Uint8Array, given?: string): { text: string; encoding: string } {
  // All of it is looked at, since a file's first accent may come late.
  const options = { includeEncodings: Object.keys(DETECTED), maxBytes: bytes.length + 1, compatNames: false };
  const guess = chardet.detect(bytes, options);
  // A few accents among plain letters give the detector nothing to go on.
  const guessed = guess.confidence < chardet.MINIMUM_THRESHOLD ? undefined : DETECTED[guess.encoding ?? ''];
  const encoding = normalizeEncoding(given ?? guessed ?? 'windows-1252');
  if (!encoding) throw new Error(`"${given}" is no encoding. Give one such as utf-8, windows-1250, gbk or shift_jis.`);
  return { text: legacyHookDecode(bytes, encoding), encoding };
}
