// Puts a task's labels, or a file's, on the model's own tokens, and reads the stream there.
import type { Spelling } from '../../inference/request';
import type { LabelledToken } from '../../probes/token-probes';
import { seededRandom } from '../../stats/random';
import { groupBy } from '../../stats/series';
import type { Label, Mark } from '../../tasks/grid-task';
import { TASKS } from '../../tasks/registry';
import type { RunSpec } from '../../experiments/spec';
import { sampledItems, spellSolved, splitCells, tokensOf, traced, type Reader } from './passages';

/** Texts with labels of the user's own. */
export interface LabelFile {
  name: string;
  labels: Record<string, Label>;
  texts: { text: string; length: number; seen?: boolean; marks: Mark[] }[];
}

interface Marked extends Pick<LabelledToken, 'group' | 'length' | 'seen'> {
  spelled: Spelling;
  question: string;
  marks: Mark[];
}

const ITEMS = { tiny: { seen: 480, other: 24 }, pretrained: { seen: 150, other: 10 } };
/** Their activations are held at every layer. */
const MOST_TOKENS = { inItem: 8, inAll: 4000 };

/** The position of a mark's token. None where a token holds several symbols, and the mark is of a later one. */
export function positionOf(mark: Mark, { prompt, gold }: Spelling, question: string): number | undefined {
  const isOfQuestion = 'inQuestion' in mark;
  const { pieces } = isOfQuestion ? prompt : gold;
  const text = pieces.join('');
  const lead = isOfQuestion ? text.lastIndexOf(question) : text.length - text.trimStart().length;
  const character = lead + (isOfQuestion ? mark.inQuestion : mark.before);
  let end = 0;
  const place = pieces.findIndex(({ length }) => (end += length) > character);
  if (lead < 0 || place < 0) return undefined;
  if (isOfQuestion) return place;
  return text.slice(end - pieces[place].length, character).trim() ? undefined : prompt.tokens.length + place - 1;
}

async function tokensIn(reader: Reader, items: Marked[], label: string): Promise<LabelledToken[]> {
  const most = Math.max(1, Math.min(MOST_TOKENS.inItem, Math.floor(MOST_TOKENS.inAll / items.length)));
  const placed = items.flatMap(({ spelled, question, marks, ...item }, place) => {
    const ofLabel = marks.filter((mark) => mark.label === label);
    const values = new Map(ofLabel.map((mark) => [positionOf(mark, spelled, question), mark.value]));
    const positions = seededRandom('marks', place)
      .shuffled([...values.keys()].filter((at) => at !== undefined))
      .slice(0, most);
    return positions.length > 0 ? [{ item, tokens: tokensOf(spelled), positions, values }] : [];
  });
  const traces = await traced(
    reader,
    placed.map(({ tokens, positions }) => ({ tokens, tapped: { site: 'residual', positions } })),
  );
  return placed.flatMap(({ item, tokens, positions, values }, place) =>
    positions.map((at, index) => ({
      ...item,
      token: tokens[at],
      value: values.get(at) ?? 0,
      stream: traces[place].rows[index],
    })),
  );
}

/** On new items of the run's cells, with their gold answers. */
export async function taskTokens(
  reader: Reader,
  spec: RunSpec,
  label: string,
  isSeenAlone = false,
): Promise<LabelledToken[]> {
  const { experiment } = spec;
  const counts = ITEMS[spec.recipe ? 'tiny' : 'pretrained'];
  const task = TASKS[experiment.task];
  const items = sampledItems(spec, isSeenAlone ? { ...counts, other: 0 } : counts).map(async ({ item, seen }) => ({
    ...{ group: item.base, length: item.length, seen, question: task.question(item), marks: task.marks(item) },
    spelled: await spellSolved(reader.engine, experiment, item),
  }));
  return tokensIn(reader, await Promise.all(items), label);
}

/** A text that does not say whether it is seen goes by the run's lengths. */
export async function fileTokens(
  reader: Reader,
  spec: RunSpec,
  { texts }: LabelFile,
  label: string,
): Promise<LabelledToken[]> {
  const seenCells = groupBy(
    splitCells(spec).filter(({ seen }) => seen),
    ({ length }) => length,
  );
  const items = texts.map(async ({ text, length, seen = seenCells.has(length), marks }) => {
    const spelled = await reader.engine.spell({ id: '', prompt: { text }, maxTokens: 1 });
    return { group: text, length, seen, question: text, marks, spelled };
  });
  return tokensIn(reader, await Promise.all(items), label);
}
