import type { Random } from '../../stats/random';
import type { Cell } from '../grid';
import { DraftBase } from './draft';
import { formula, type Form, type Formula } from './formula';

const TERMS = [24, 30] as const;
const EXCEPTIONS = [2, 9] as const;
const MAX_PREMISES = 38;

/** Longer proofs leave no room for two trees in 30 terms. */
export const MAX_PAPER_LENGTH = 24;

/**
 * A base in the published shape, grown around one proof of the anchor cell: two trees of "all" premises over
 * 24–30 terms, one "no", one "some" and 2–9 "some … not".
 */
export function paperBase(anchor: Cell, random: Random): Formula[] {
  for (let attempt = 0; attempt < 1000; attempt++) {
    const draft = new DraftBase(random);
    draft.plant(anchor);
    if (growTrees(draft) && addLinks(draft)) return draft.premises;
  }
  throw new Error(`A type ${anchor.type} proof of length ${anchor.length} does not fit in a paper-size base.`);
}

function growTrees(draft: DraftBase): boolean {
  const { random } = draft;
  if (draft.roots().length > 2) {
    const graft = () => {
      const [stock, scion] = random.shuffled(treesOf(draft));
      return formula('A', random.pick(stock), scion[0]);
    };
    if (!draft.tryAddAny(graft)) return false;
  }
  if (draft.roots().length < 2) draft.branchFrom(draft.newTerm());

  // Growing below the proof too leaves room for a "no" where the proof's "some" joins the two roots.
  for (const root of draft.roots()) {
    if (random.float() < 0.4) draft.tryAdd(formula('A', draft.newTerm(), root));
  }

  const trees = treesOf(draft);
  const target = random.int(...TERMS);
  const size = () => trees[0].length + trees[1].length;
  while (size() < target || trees.some((tree) => tree.length < 2)) {
    const smaller = trees[0].length <= trees[1].length ? trees[0] : trees[1];
    const tree = smaller.length < 2 || random.float() < 0.7 ? smaller : random.pick(trees);
    // Mostly extend the newest branch: the published trees are deep, with few leaves.
    tree.push(draft.branchFrom(random.float() < 0.65 ? tree[tree.length - 1] : random.pick(tree)));
  }
  return size() <= TERMS[1];
}

function addLinks(draft: DraftBase): boolean {
  const { random } = draft;
  const trees = treesOf(draft);
  const count = (wanted: Form) => draft.premises.filter(({ form }) => form === wanted).length;
  const acrossTrees = (form: Form) => () => {
    const [subject, predicate] = random.shuffled(trees).map((tree) => random.pick(tree));
    return formula(form, subject, predicate);
  };
  const withinTree = () => {
    const tree = random.pick(trees);
    return formula('O', random.pick(tree), random.pick(tree));
  };

  for (const form of ['E', 'I'] as const) {
    if (count(form) === 0 && !draft.tryAddAny(acrossTrees(form))) return false;
  }
  const exceptions = random.int(...EXCEPTIONS);
  while (count('O') < exceptions && draft.premises.length < MAX_PREMISES) {
    if (!draft.tryAddAny(withinTree, 12)) break;
  }
  return count('O') >= EXCEPTIONS[0];
}

/** The terms of each tree, root first. */
function treesOf(draft: DraftBase): string[][] {
  const chains = draft.premises.filter(({ form }) => form === 'A');
  return draft.roots().map((root) => {
    const tree = [root];
    for (const term of tree) {
      for (const { subject, predicate } of chains) if (subject === term) tree.push(predicate);
    }
    return tree;
  });
}
