import type { Random } from '../../stats/random';
import { cellKey, type Cell } from '../grid';
import type { Problem } from './draft';
import { formula, termsOf, type Form, type Formula } from './formula';
import { proofLength, Prover } from './prover';
import { inferenceType } from './types';

/** The problems that a finished base holds, by cell. */
export class Catalogue {
  private readonly prover: Prover;
  private readonly candidatesByForm = new Map<Form, Map<string, Formula[]>>();

  constructor(readonly base: readonly Formula[]) {
    this.prover = new Prover(base);
  }

  /** A random problem of the cell with exactly one proof, which none of `taken` shares. */
  draw(cell: Cell, random: Random, taken: readonly Problem[] = []): Problem | undefined {
    for (const hypothesis of random.shuffled(this.candidates(cell))) {
      const proof = this.prover.onlyProof(hypothesis);
      if (proof?.type !== cell.type || proofLength(proof.premises) !== cell.length) continue;
      if (taken.some(({ premises }) => sameMembers(premises, proof.premises))) continue;
      return { type: cell.type, length: cell.length, hypothesis, premises: proof.premises };
    }
    return undefined;
  }

  /** As `draw`, at any of the lengths. */
  drawAmong(type: number, lengths: readonly number[], random: Random, taken: readonly Problem[]): Problem | undefined {
    for (const length of random.shuffled(lengths)) {
      const problem = this.draw({ type, length }, random, taken);
      if (problem) return problem;
    }
    return undefined;
  }

  private candidates(cell: Cell): Formula[] {
    const form = inferenceType(cell.type).hypothesisForm;
    const byCell = this.candidatesByForm.get(form) ?? this.sortHypotheses(form);
    this.candidatesByForm.set(form, byCell);
    return byCell.get(cellKey(cell)) ?? [];
  }

  /** Sorts by the first proof found. Checking that it is the only one costs more, and waits for `draw`. */
  private sortHypotheses(form: Form): Map<string, Formula[]> {
    const byCell = new Map<string, Formula[]>();
    const terms = termsOf(this.base);
    for (const subject of terms) {
      for (const predicate of terms) {
        const hypothesis = formula(form, subject, predicate);
        const proof = subject !== predicate && this.prover.prove(hypothesis);
        if (!proof) continue;
        const key = cellKey({ type: proof.type, length: proofLength(proof.premises) });
        byCell.set(key, [...(byCell.get(key) ?? []), hypothesis]);
      }
    }
    return byCell;
  }
}

function sameMembers(a: readonly Formula[], b: readonly Formula[]): boolean {
  return a.length === b.length && a.every((premise) => b.includes(premise));
}
