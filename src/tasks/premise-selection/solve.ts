import { formulaText, parseFormula } from './formula';
import { proofLength, Prover } from './prover';

export interface Solution {
  premises: string[];
  type: number;
  length: number;
}

const MAX_BASE_PREMISES = 1000;

/** The one minimal set of premises that proves the hypothesis. Throws, with the reason, where there is not one. */
export function solve(knowledgeBase: readonly string[], hypothesis: string): Solution {
  if (knowledgeBase.length > MAX_BASE_PREMISES) {
    throw new Error(`The base has ${knowledgeBase.length} premises; the limit is ${MAX_BASE_PREMISES}.`);
  }
  const distinct = new Map(knowledgeBase.map(parseFormula).map((premise) => [formulaText(premise), premise]));
  const prover = new Prover([...distinct.values()]);
  const goal = parseFormula(hypothesis);
  const quoted = `"${formulaText(goal)}"`;

  const contradicted = prover.contradictedPremise();
  if (contradicted) throw new Error(`The base is inconsistent: it contradicts "${formulaText(contradicted)}".`);
  if (!prover.prove(goal)) throw new Error(`${quoted} does not follow from the base.`);
  const proof = prover.onlyProof(goal);
  if (!proof) throw new Error(`${quoted} has more than one minimal proof in the base.`);
  if (proof.premises.length === 0) throw new Error(`${quoted} is true without any premise.`);
  return { premises: proof.premises.map(formulaText), type: proof.type, length: proofLength(proof.premises) };
}
