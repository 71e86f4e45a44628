import type { Random } from '../../stats/random';
import type { Cell } from '../grid';
import { formula, termsOf, type Formula } from './formula';
import { Prover } from './prover';

export interface Problem extends Cell {
  hypothesis: Formula;
  premises: Formula[];
}

const CHAINS_OF_TYPE = [2, 1, 3, 2, 3, 2, 2];

/**
 * A base under construction, on placeholder terms. It stays consistent and non-redundant,
 * and every problem planted in it keeps its one proof.
 */
export class DraftBase {
  readonly premises: Formula[] = [];
  private readonly planted: Problem[] = [];
  private termCount = 0;

  constructor(readonly random: Random) {}

  newTerm(): string {
    return `t${this.termCount++}`;
  }

  terms(): string[] {
    return termsOf(this.premises);
  }

  /** Terms that are the predicate of no "all" premise. */
  roots(): string[] {
    const children = new Set(this.premises.filter(({ form }) => form === 'A').map(({ predicate }) => predicate));
    return this.terms().filter((term) => !children.has(term));
  }

  /** Adds a proof of the given type and length on new terms. */
  plant(cell: Cell): Problem {
    const lengths = splitAtRandom(cell.length, CHAINS_OF_TYPE[cell.type - 1], this.random);
    const start = this.premises.length;
    const hypothesis = this.addProof(cell.type, lengths);
    const problem = { type: cell.type, length: cell.length, hypothesis, premises: this.premises.slice(start) };
    this.planted.push(problem);
    return problem;
  }

  /** Adds "all `term` are <a new term>", which is always sound, and returns the new term. */
  branchFrom(term: string): string {
    const leaf = this.newTerm();
    this.premises.push(formula('A', term, leaf));
    return leaf;
  }

  /** Adds the premise if the base stays sound. */
  tryAdd(premise: Formula): boolean {
    if (premise.subject === premise.predicate) return false;
    const prover = new Prover([...this.premises, premise]);
    const sound =
      !prover.contradictedPremise() &&
      // Only "all" premises can prove an "all".
      prover.base.every((other) => (other.form === 'A' && premise.form !== 'A') || !prover.prove(other, other)) &&
      this.planted.every(({ hypothesis, premises }) => premises.every((used) => !prover.prove(hypothesis, used)));
    if (sound) this.premises.push(premise);
    return sound;
  }

  /** Draws premises until one fits; false if none of `attempts` does. */
  tryAddAny(draw: () => Formula, attempts = 40): boolean {
    for (let attempt = 0; attempt < attempts; attempt++) if (this.tryAdd(draw())) return true;
    return false;
  }

  private addProof(type: number, [first, second, third]: number[]): Formula {
    const chain = (length: number, start = this.newTerm()) => {
      let end = start;
      for (let step = 0; step < length; step++) end = this.branchFrom(end);
      return [start, end];
    };
    const symmetric = (form: 'E' | 'I', x: string, y: string) =>
      this.random.float() < 0.5 ? formula(form, x, y) : formula(form, y, x);

    const [a, b] = chain(first);
    if (type === 2) return formula('A', a, b);
    if (type === 4) return symmetric('I', b, chain(second, a)[1]);
    const [c, d] = chain(second);
    if (type === 6) {
      this.premises.push(symmetric('E', b, d));
      return symmetric('E', a, c);
    }
    if (type === 7) {
      this.premises.push(symmetric('I', a, c));
      return symmetric('I', b, d);
    }
    if (type === 1) this.premises.push(formula('O', a, d));
    else if (type === 3) {
      const [, e] = chain(third, a);
      this.premises.push(symmetric('E', d, e));
    } else {
      const [e, f] = chain(third);
      this.premises.push(symmetric('I', a, e), symmetric('E', d, f));
    }
    return formula('O', b, c);
  }
}

/** Uniform over the ways to write `total` as `parts` non-negative integers. */
function splitAtRandom(total: number, parts: number, random: Random): number[] {
  const marks = random.shuffled(Array.from({ length: total + parts - 1 }, (_, index) => index >= total));
  const sizes = [0];
  for (const isDivider of marks) {
    if (isDivider) sizes.push(0);
    else sizes[sizes.length - 1]++;
  }
  return sizes;
}
