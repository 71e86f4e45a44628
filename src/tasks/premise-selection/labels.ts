// A proof, premise by premise. Its premises may come in any order.
import { sharedStart } from '../../stats/series';
import type { Alignment, GridTask, Mark } from '../grid-task';
import { parseFormula, readStatements } from './formula';
import { PREMISE_SEPARATOR, premiseList } from './prompt';

export const LABELS: GridTask['labels'] = {
  left: { name: 'Premises left to write', kind: 'number' },
  next: { name: 'The next term of the chain', kind: 'class' },
};

export function marksOf(premises: string[]): Mark[] {
  return premises.flatMap((premise, index) => {
    const before = premiseList(premises.slice(0, index)).length;
    const { predicate } = parseFormula(premise);
    const end = before + (index > 0 ? PREMISE_SEPARATOR.length : 0) + premise.length;
    return [
      { label: 'left', value: premises.length - index, before },
      { label: 'next', value: predicate, before: end - predicate.length },
    ];
  });
}

export function alignmentOf(premises: string[], response: string): Alignment {
  const named = readStatements(response.split('<STOP>')[0]).map(({ text }) => text);
  const slip = named.findIndex((premise) => !premises.includes(premise));
  return { given: named.length, gold: premises.length, firstWrong: slip < 0 ? named.length : slip };
}

/** The proof in the order that agrees longest with the response. */
export function proofLike(premises: string[], response: string): string {
  const left = new Set(premises);
  const ordered = [] as string[];
  while (left.size > 0) {
    const agreement = (next: string) => sharedStart(premiseList([...ordered, next]), response);
    const [best] = [...left].sort((a, b) => agreement(b) - agreement(a));
    left.delete(best);
    ordered.push(best);
  }
  return premiseList(ordered);
}
