import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Those that a user may choose, by their labels on the web. */
export const ENCODINGS = {
  'utf-8': 'UTF-8',
  'utf-16le': 'UTF-16',
  'utf-16be': 'UTF-16, big-endian',
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  'windows-1258': 'Vietnamese',
  'windows-874': 'Thai',
  macintosh: 'Mac Roman',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  shift_jis: 'Japanese',
  'euc-kr': 'Korean',
};

/** The files that Lengthwise writes are UTF-8. A byte-order mark, as PowerShell adds, overrules that. */
export const decodeOurs = (bytes: Uint8Array) => legacyHookDecode(bytes, 'utf-8');

/** For users' files, with any system's line ends made `\n`. The detector is large, so it loads with the first. */
export async function decodeText(bytes: Uint8Array, encoding?: string): Promise<{ text: string; encoding: string }> {
  const decoded = (await import('./decode')).decode(bytes, encoding);
  return { ...decoded, text: decoded.text.replace(/\r\n?/g, '\n') };
}
