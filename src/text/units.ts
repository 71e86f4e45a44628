/** In decimal units, as the Hub shows sizes. */
export function formatBytes(bytes: number): string {
  if (bytes >= 999.5e6) return `${(bytes / 1e9).toFixed(1)} GB`;
  if (bytes >= 999.5e3) return `${Math.round(bytes / 1e6)} MB`;
  return `${bytes > 0 ? Math.max(1, Math.round(bytes / 1e3)) : 0} kB`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 59.5) return `${Math.max(1, Math.round(seconds))} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Small shares keep a digit, so that a chance of 0.3% does not read as none. */
export function formatPercent(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

export function formatSigned(value: number, digits = 2): string {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : `${value < 0 ? '−' : '+'}${size}`;
}

export function formatP(p: number): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(p < 0.1 ? 3 : 2)}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Such as "120 MB of 995 MB · 40 s left". */
export function transferLine(bytes: number, total: number, seconds: number): string {
  const done = Math.min(bytes, total);
  const left = done > 0 && seconds > 0.5 ? ` · ${formatDuration((seconds * (total - done)) / done)} left` : '';
  return `${formatBytes(done)} of ${formatBytes(total)}${left}`;
}

/** A token's text, with a sign where it would not show. Part of a character has no text. */
export function visibleToken(token: string): string {
  return token.replaceAll('\n', '↵').trim() || (token ? '␣' : '…');
}

/** At most that many characters. `tail` of them are the text's last, where a question often is. */
export function clipped(text: string, most: number, tail = 0): string {
  const characters = Array.from(text);
  if (characters.length <= most) return text;
  return [...characters.slice(0, most - tail - 1), '…', ...characters.slice(characters.length - tail)].join('');
}
