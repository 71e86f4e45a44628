import type { Random } from '../../stats/random';
import type { Cell } from '../grid';
import { Catalogue } from './catalogue';
import { DraftBase, type Problem } from './draft';
import { formula, termsOf, type Formula } from './formula';

export interface StudyPlan {
  count: number;
  /** Ascending. */
  lengths: number[];
}

export interface Episode {
  base: readonly Formula[];
  query: Problem;
  study: Problem[];
}

/**
 * A branch is an "all" premise with a new term, and a link is one of another form. A join relates two terms that
 * are already there. A lone join may be an "all" too, such as a converse; otherwise the "all" premises stay a forest.
 */
type DistractorKind = 'branch' | 'link' | 'join' | 'lone join';

/** A study example that needs a new proof takes one of this many shortest lengths, to keep the base small. */
export const PLANTED_LENGTHS = 3;

const LINK_FORMS = ['E', 'I', 'O'] as const;

/** The proof plus `distractors` premises, each naming a term of the proof, extended to hold the study examples. */
export function smallEpisode(cell: Cell, distractors: number, plan: StudyPlan, random: Random): Episode {
  const draft = new DraftBase(random);
  const query = draft.plant(cell);
  const proofTerms = termsOf(query.premises);
  // A branch defeats "take every 'all' premise", and a join defeats "drop what names a term only once".
  const firstKinds: DistractorKind[] = distractors === 1 ? ['lone join'] : ['branch', 'join'];
  for (let index = 0; index < distractors; index++) {
    addDistractor(
      draft,
      proofTerms,
      firstKinds.at(index) ?? random.pick(['branch', 'branch', 'join', 'link'] as const),
    );
  }

  const study: Problem[] = [];
  while (study.length < plan.count) {
    const held = new Catalogue(draft.premises).drawAmong(cell.type, plan.lengths, random, [query, ...study]);
    study.push(held ?? draft.plant({ type: cell.type, length: random.pick(plan.lengths.slice(0, PLANTED_LENGTHS)) }));
  }
  return { base: draft.premises, query, study: random.shuffled(study) };
}

function addDistractor(draft: DraftBase, proofTerms: string[], kind: DistractorKind): void {
  const { random } = draft;
  const draw = () => {
    const other = kind === 'link' ? draft.newTerm() : random.pick(draft.terms());
    const [subject, predicate] = random.shuffled([random.pick(proofTerms), other]);
    return formula(kind === 'lone join' && random.float() < 0.5 ? 'A' : random.pick(LINK_FORMS), subject, predicate);
  };
  if (kind !== 'branch' && draft.tryAddAny(draw)) return;
  const term = random.pick(proofTerms);
  const leadsIn = draft.roots().includes(term) && random.float() < 0.5;
  if (!(leadsIn && draft.tryAdd(formula('A', draft.newTerm(), term)))) draft.branchFrom(term);
}
