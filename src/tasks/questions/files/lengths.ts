// Lengths as people write them: 4k, 4,096, 16.000, 2-hop.

const WRITTEN =
  /^(?:[a-z]+[ _=:-]*)?(\d[\d.,' ’]*(?:e\+?\d+)?) ?((?:[km]i?b?|thousand|million)(?![a-z]))?[ _-]*[a-z]*\.?$/;
const GROUPED = /^[1-9]\d{0,2}([.,' ’])\d{3}(\1\d{3})*(?=([.,]00?)?$)/;
/** A spreadsheet makes a date of "1-2". */
const MONTH = /(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?![a-z])/;
const SCALES: Record<string, number | undefined> = {
  k: 1e3,
  thousand: 1e3,
  ki: 2 ** 10,
  m: 1e6,
  million: 1e6,
  mi: 2 ** 20,
};

/** NaN unless it is one whole number. With `hasDecimals`, 16.000 is 16. */
export function lengthIn(cell: string, hasDecimals = false): number {
  const text = cell.normalize('NFKC').toLowerCase().trim();
  const [, written = '', scale = ''] = (MONTH.test(text) ? null : WRITTEN.exec(text)) ?? [];
  const digits = written.trim();
  const grouped = hasDecimals || (scale && digits.includes('.')) ? undefined : GROUPED.exec(digits)?.[0];
  const value = digits ? Number(grouped?.replace(/\D/g, '') ?? digits.replace(',', '.')) : NaN;
  const length = Number((value * (SCALES[scale.replace(/b$/, '')] ?? 1)).toPrecision(15));
  return Number.isSafeInteger(length) ? length : NaN;
}

/** Whether a column is whole numbers with three decimals: one cannot be thousands, or they count up in ones. */
export function hasThreeDecimals(cells: string[], separator = ','): boolean {
  if (!cells.every((cell) => /^\d+[.,]000$/.test(cell))) return false;
  if (cells.some((cell) => /^(0|\d{4,})[.,]000$/.test(cell))) return true;
  const values = [...new Set(cells.map((cell) => parseInt(cell)))];
  const countUp = values.length > 1 && Math.max(...values) - Math.min(...values) === values.length - 1;
  // Where points group thousands, commas seldom part cells.
  return countUp && separator === ',' && cells.every((cell) => cell.includes('.'));
}
