// Texts whose tokens the user has labelled. docs/why.md describes it.
import * as z from 'zod';
import type { LabelFile } from '../jobs/why/token-labels';
import { groupBy } from '../stats/series';
import type { Label } from '../tasks/grid-task';
import { decodeText } from '../text/encodings';
import { messageOf } from '../text/errors';
import { jsonRecords, parseRecord } from '../text/records';
import { formatBytes } from '../text/units';

export const LABEL_LIMITS = { bytes: 5e6, texts: 2000, labels: 8 };

const value = z.union([z.string(), z.number(), z.boolean().transform(Number), z.null()]);
const rowSchema = z.object({
  version: z.literal(1, 'must be 1; a later one needs a later Lengthwise').optional(),
  pieces: z.array(z.string('must be a list of texts').min(1), 'must be a list of texts').min(1),
  length: z.int('must be a whole number').nonnegative(),
  seen: z.boolean('must be true or false').optional(),
  labels: z.record(
    z.string(),
    z.array(value, 'must each be a list of texts, numbers or nulls'),
    'must be an object of lists',
  ),
});

function textOf(row: unknown): LabelFile['texts'][number] {
  const { pieces, length, seen, labels } = parseRecord(row, rowSchema);
  let end = 0;
  const lasts = pieces.map((piece) => (end += piece.length) - 1);
  const marks = Object.entries(labels).flatMap(([label, values]) => {
    if (values.length !== pieces.length)
      throw new Error(
        `"${label}" has ${values.length} values for ${pieces.length} pieces. Give null where a piece has none.`,
      );
    return values.flatMap((value, place) =>
      value === null ? [] : [{ label, value: value, inQuestion: lasts[place] }],
    );
  });
  return { text: pieces.join(''), length, seen, marks };
}

function kindOf(values: (string | number)[]): Label['kind'] {
  if (values.every((value) => value === 0 || value === 1)) return 'flag';
  return values.every(Number.isInteger) ? 'number' : 'class';
}

export async function readLabelFile(name: string, bytes: Uint8Array): Promise<LabelFile> {
  if (bytes.length > LABEL_LIMITS.bytes) throw new Error(`It is larger than ${formatBytes(LABEL_LIMITS.bytes)}.`);
  const records = jsonRecords((await decodeText(bytes)).text, (unit, place) => `In ${unit} ${place}`);
  if (records.length > LABEL_LIMITS.texts)
    throw new Error(`It has over ${LABEL_LIMITS.texts.toLocaleString('en')} texts.`);
  const texts = records.map(({ where, value: row }) => {
    try {
      return textOf(row);
    } catch (cause) {
      throw new Error(`${where}: ${messageOf(cause)}`, { cause });
    }
  });
  const byLabel = groupBy(
    texts.flatMap(({ marks }) => marks),
    ({ label }) => label,
  );
  if (byLabel.size === 0 || byLabel.size > LABEL_LIMITS.labels)
    throw new Error(`It has ${byLabel.size} labels, and must have 1 to ${LABEL_LIMITS.labels}.`);
  const labels = [...byLabel].map(
    ([label, marks]) => [label, { name: label, kind: kindOf(marks.map((mark) => mark.value)) }] as const,
  );
  return { name, labels: Object.fromEntries(labels), texts };
}
