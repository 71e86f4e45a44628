import type { Cell } from './table';

/** A quoted text or a bare word, and what parts it from the next. NumPy prints no commas. */
const ENTRY = /\s*(?:u?"((?:[^"\\]|\\.)*)"|u?'((?:[^'\\]|\\.)*)'|([^\s,'"][^,]*))\s*,?/sy;
const ESCAPES: Record<string, string | undefined> = { n: '\n', t: '\t', r: '\r' };

function unescaped(text: string): string {
  return text.replace(/\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00[01][\da-fA-F]{5})|(.))/gs, (...parts: string[]) => {
    const code = parts[1] || parts[2] || parts[3];
    return code ? String.fromCodePoint(Math.min(parseInt(code, 16), 0x10ffff)) : (ESCAPES[parts[4]] ?? parts[4]);
  });
}

/** Every text in a cell, however deep. */
export function textsOf(cell: Cell | undefined): string[] {
  return (Array.isArray(cell) ? cell.flatMap(textsOf) : [cell?.trim() ?? '']).filter(Boolean);
}

/** A cell's values: a list, one written out in JSON or Python spelling, or one text. Nothing becomes a number. */
export function listOf(cell: Cell | undefined, column: string): string[] {
  const entries = textsOf(entriesOf(cell, column));
  // Under a plural name, a plain text lists its values between semicolons.
  const isJoined =
    /(answers|aliases|distractors)\W*$/i.test(column) && typeof cell === 'string' && entries[0] === cell.trim();
  return isJoined ? textsOf(cell.split(/(?<!&#?\w+)[;；]/)) : entries;
}

/** The same with each empty entry in its place. */
export function entriesOf(cell: Cell | undefined, column: string): Cell[] {
  if (typeof cell !== 'string') return cell ?? [];
  const text = cell.trim();
  const isQuoted = /^[[({]\s*u?['"]/.test(text);
  const inner = (isQuoted ? /^[[({](.*)[\])}]$/s : /^\[([^[\]]*)\]$/).exec(text)?.[1].trim();
  // Brackets around plain words, such as "[citation needed]", are the answer's own.
  if (!isQuoted && (inner === undefined || !/^$|,|^[-+\d.eE\s]+$/.test(inner))) return [text];
  if (inner === undefined) throw notAList(column);

  const entries: string[] = [];
  for (ENTRY.lastIndex = 0; ENTRY.lastIndex < inner.length;) {
    const match = ENTRY.exec(inner);
    const quoted = match?.at(1) ?? match?.at(2);
    const bare = match?.at(3)?.trim();
    const isWord = bare !== undefined && !/^[-+.\d]|^(None|null|nan|true|false)$/i.test(bare);
    if (!match || (isQuoted && isWord)) throw notAList(column);
    if (bare === undefined) entries.push(unescaped(quoted ?? ''));
    else if (/^(None|null|nan)$/.test(bare)) entries.push('');
    else entries.push(...(/^[-+\d.e\s]+$/.test(bare) ? bare.split(/\s+/) : [bare]));
  }
  return entries;
}

function notAList(column: string): Error {
  return new Error(`Its "${column}" starts as a list, but is not a whole list of texts. Write it as ["one", "two"].`);
}

/** A list's entries are lines, and the entries of an inner list are one line's sentences. */
export function linesOf(cell: Cell | undefined): string {
  return (Array.isArray(cell) ? cell : [cell])
    .map((line) => textsOf(line).join(' '))
    .filter(Boolean)
    .join('\n');
}
