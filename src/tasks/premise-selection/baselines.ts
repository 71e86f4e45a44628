import { formulaText, parseFormula, type Formula } from './formula';
import type { PremiseItem } from './generator';

type Question = Pick<PremiseItem, 'knowledgeBase' | 'hypothesis' | 'premises'>;

const names = ({ subject, predicate }: Formula, term: string) => subject === term || predicate === term;

export const SURFACE_RULES = {
  'names-term': {
    name: 'names a term',
    description: 'Take every premise that names a hypothesis term',
    keeps: (premise: Formula, hypothesis: Formula) =>
      names(premise, hypothesis.subject) || names(premise, hypothesis.predicate),
  },
  'no-loose-ends': {
    name: 'no loose ends',
    description: 'Drop every premise with a term that appears only once',
    keeps: (premise: Formula, hypothesis: Formula, base: Formula[]) =>
      [premise.subject, premise.predicate].every((term) =>
        [hypothesis, ...base].some((other) => other !== premise && names(other, term)),
      ),
  },
  'first-premise': {
    name: 'first premise',
    description: 'Take the first premise, and stop',
    keeps: (premise: Formula, _: Formula, base: Formula[]) => premise === base[0],
  },
  'whole-base': { name: 'whole base', description: 'Take the whole base', keeps: () => true },
};
type SurfaceRule = keyof typeof SURFACE_RULES;
const SURFACE_RULE_NAMES = Object.keys(SURFACE_RULES) as SurfaceRule[];

/** The surface rules that give exactly the gold premises. */
export function solvingRules({ knowledgeBase, hypothesis, premises }: Question): SurfaceRule[] {
  const base = knowledgeBase.map(parseFormula);
  const goal = parseFormula(hypothesis);
  const gold = new Set(premises);
  return SURFACE_RULE_NAMES.filter((rule) =>
    base.every((premise) => SURFACE_RULES[rule].keeps(premise, goal, base) === gold.has(formulaText(premise))),
  );
}

/**
 * The chance of a right constrained answer when each choice (an unused premise or, after the first, stopping) is
 * uniform. Such a guesser's answer has each size from 1 to n equally often, and is uniform within a size.
 */
export function guessingChance({ knowledgeBase, premises }: Question): number {
  const n = knowledgeBase.length;
  let chance = 1 / n;
  for (let taken = 0; taken < premises.length; taken++) chance *= (premises.length - taken) / (n - taken);
  return chance;
}
