import { Graph, layout } from '@dagrejs/dagre';
import { parseFormula, readStatements, type Form } from '../tasks/premise-selection/formula';
import { comparePremises, type AnswerKey } from '../tasks/premise-selection/score';

export const MARKS = {
  gold: { sign: '✓', name: 'In the right proof' },
  named: { sign: '●', name: 'Named' },
  found: { sign: '✓', name: 'Named, and needed' },
  missed: { sign: '!', name: 'Missed' },
  needless: { sign: '+', name: 'Not needed' },
  invented: { sign: '✗', name: 'Invented' },
};
export type Mark = keyof typeof MARKS;

/** A question, with its gold proof if it has one. */
export interface Puzzle extends Omit<AnswerKey, 'premises'>, Partial<Pick<AnswerKey, 'premises'>> {
  hypothesis: string;
}

/** Without a response, the gold proof. */
export function marksOf({ knowledgeBase, premises }: Puzzle, response?: string): Map<string, Mark> {
  const marked = (mark: Mark, some: readonly string[]) => some.map((premise) => [premise, mark] as const);
  if (response === undefined) return new Map(marked('gold', premises ?? []));
  const { found, missed, needless, invented } = comparePremises({ knowledgeBase, premises: premises ?? [] }, response);
  return new Map([
    ...marked('found', found),
    ...marked('missed', missed),
    ...marked(premises ? 'needless' : 'named', needless),
    ...marked('invented', invented),
  ]);
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface ProofGraph {
  width: number;
  height: number;
  terms: (Box & { name: string; isAsked: boolean; isInvented: boolean })[];
  links: (Box & { premise: string; word: string; hasArrow: boolean; path: string })[];
}

const WORDS: Record<Form, string> = { A: 'all', E: 'no', I: 'some', O: 'some not' };
const CHARACTER_WIDTH = 8;
/** A model that rambles may invent hundreds. The list under the graph has them all. */
const MOST_INVENTED = 12;

function pathThrough([first, ...rest]: { x: number; y: number }[]): string {
  const curves = rest.slice(0, -1).map(({ x, y }, index) => {
    const next = rest[index + 1];
    const share = index === rest.length - 2 ? 1 : 0.5;
    return `Q${x} ${y} ${x + share * (next.x - x)} ${y + share * (next.y - y)}`;
  });
  return `M${first.x} ${first.y}${curves.join('')}`;
}

/** Terms are nodes, and each premise links its subject to its predicate. */
export function proofGraph(
  { knowledgeBase, hypothesis }: Puzzle,
  invented: string[],
  direction: 'LR' | 'TB',
): ProofGraph {
  const statementsOf = (premises: readonly string[]) =>
    [...new Set(premises)].flatMap((premise) => readStatements(premise).slice(0, 1));
  const { subject, predicate } = parseFormula(hypothesis);
  const given = new Set([...statementsOf(knowledgeBase).flatMap(({ terms }) => terms), subject, predicate]);
  const statements = statementsOf([...knowledgeBase, ...invented.slice(0, MOST_INVENTED)]);
  const names = [...new Set([...given, ...statements.flatMap(({ terms }) => terms)])];

  // Dagre keeps its nodes in plain objects, where a term such as "constructor" would clash.
  const key = (name: string) => `term ${name}`;
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: direction, ranksep: 44, nodesep: 22, edgesep: 14, marginx: 6, marginy: 6 });
  const terms = names.map((name) => {
    const box = { x: 0, y: 0, width: 22 + CHARACTER_WIDTH * name.length, height: 32 };
    graph.setNode(key(name), box);
    return { name, box };
  });
  const links = statements.map(({ text, terms: [from, to], form }) => {
    const word = form ? WORDS[form] : text.replace(/ \S+$/, '').replace(` ${from} `, ' … ');
    const box = { x: 0, y: 0, width: 26 + 7 * word.length, height: 22, labelpos: 'c', points: [] };
    graph.setEdge(key(from), key(to), box, text);
    return { premise: text, word, hasArrow: form !== 'E' && form !== 'I', box };
  });
  layout(graph);
  const { width, height } = graph.graph() as Box;
  return {
    width,
    height,
    terms: terms.map(({ name, box }) => ({
      ...box,
      name,
      isAsked: name === subject || name === predicate,
      isInvented: !given.has(name),
    })),
    links: links.map(({ box, ...link }) => ({ ...box, ...link, path: pathThrough(box.points) })),
  };
}
