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

/** A branch is an "all" premise with a new term. A join and a link have another form: to a known term, or a new one. */
type DistractorKind = 'branch' | 'join' | 'link';

/** The proof plus `distractors` premises, each naming a term of the proof, extended to hold the study examples. */
export function smallEpisode(cell: Cell, distractors: number, plan: StudyPlan, random: Random): Episode {
  const draft = new DraftBase(random);
  const query = draft.plant(cell);
  const proofTerms = termsOf(query.premises);
  // A side branch defeats "take every 'all' premise", and a join defeats "drop what names a term only once".
  const firstKinds: DistractorKind[] =
    distractors === 1 ? [random.pick(['branch', 'join'] as const)] : ['branch', 'join'];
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
    // A new proof is one of the shortest allowed, to keep the base small.
    study.push(held ?? draft.plant({ type: cell.type, length: random.pick(plan.lengths.slice(0, 3)) }));
  }
  return { base: draft.premises, query, study: random.shuffled(study) };
}

function addDistractor(draft: DraftBase, proofTerms: string[], kind: DistractorKind): void {
  const { random } = draft;
  const anyLink = (other: string) => {
    const [subject, predicate] = random.shuffled([random.pick(proofTerms), other]);
    return formula(random.pick(['E', 'I', 'O'] as const), subject, predicate);
  };

  if (kind === 'join' && draft.tryAddAny(() => anyLink(random.pick(draft.terms())))) return;
  if (kind === 'link' && draft.tryAddAny(() => anyLink(draft.newTerm()))) return;
  const term = random.pick(proofTerms);
  const leadsIn = draft.roots().includes(term) && random.float() < 0.5;
  if (!(leadsIn && draft.tryAdd(formula('A', draft.newTerm(), term)))) draft.branchFrom(term);
}
