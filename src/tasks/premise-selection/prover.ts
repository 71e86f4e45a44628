import { groupBy } from '../../stats/series';
import { formula, type Form, type Formula } from './formula';

export interface Proof {
  /** In chain order. */
  premises: Formula[];
  type: number;
}

/** Terms reached along "all" premises, nearest first, each with the premise that led to it. */
type Reach = Map<string, Formula | undefined>;

export function proofLength(premises: readonly Formula[]): number {
  return premises.filter(({ form }) => form === 'A').length;
}

/** Finds proofs in a base by the seven inference types, which are complete for consistent bases. */
export class Prover {
  private readonly bySubject: Map<string, Formula[]>;
  private readonly byPredicate: Map<string, Formula[]>;
  private readonly byForm: Map<Form, Formula[]>;

  constructor(readonly base: readonly Formula[]) {
    this.byForm = groupBy(base, ({ form }) => form);
    this.bySubject = groupBy(this.ofForm('A'), ({ subject }) => subject);
    this.byPredicate = groupBy(this.ofForm('A'), ({ predicate }) => predicate);
  }

  /** Some proof of the hypothesis that does not use `without`. It need not be the only one. */
  prove({ form, subject, predicate }: Formula, without?: Formula): Proof | undefined {
    switch (form) {
      case 'A': {
        const above = this.supersets(subject, without);
        return above.has(predicate) ? { type: 2, premises: chainUpTo(predicate, above) } : undefined;
      }
      case 'E':
        return this.proveExclusion(subject, predicate, without);
      case 'I':
        return this.proveOverlap(subject, predicate, without);
      case 'O':
        return this.proveException(subject, predicate, without);
    }
  }

  /** The hypothesis's minimal proof, if it has exactly one: then the premises that no proof can spare suffice. */
  onlyProof(hypothesis: Formula): Proof | undefined {
    const proof = this.prove(hypothesis);
    if (!proof) return undefined;
    const needed = [...new Set(proof.premises)].filter((premise) => !this.prove(hypothesis, premise));
    return needed.length === proof.premises.length ? proof : new Prover(needed).prove(hypothesis);
  }

  /** A premise whose negation follows from the base. */
  contradictedPremise(): Formula | undefined {
    return (
      this.ofForm('O').find(({ subject, predicate }) => this.prove(formula('A', subject, predicate))) ??
      this.ofForm('E').find(({ subject, predicate }) => this.proveOverlap(subject, predicate))
    );
  }

  private proveExclusion(a: string, c: string, without?: Formula): Proof | undefined {
    const aboveA = this.supersets(a, without);
    const aboveC = this.supersets(c, without);
    for (const [premise, b, d] of this.bothWays('E', without)) {
      if (aboveA.has(b) && aboveC.has(d)) {
        return { type: 6, premises: [...chainUpTo(b, aboveA), ...chainUpTo(d, aboveC), premise] };
      }
    }
    return undefined;
  }

  private proveOverlap(b: string, d: string, without?: Formula): Proof | undefined {
    const belowB = this.subsets(b, without);
    const belowD = this.subsets(d, without);
    for (const a of belowB.keys()) {
      if (belowD.has(a)) return { type: 4, premises: [...chainFrom(a, belowB), ...chainFrom(a, belowD)] };
    }
    for (const [premise, a, c] of this.bothWays('I', without)) {
      if (belowB.has(a) && belowD.has(c)) {
        return { type: 7, premises: [...chainFrom(a, belowB), ...chainFrom(c, belowD), premise] };
      }
    }
    return undefined;
  }

  private proveException(b: string, c: string, without?: Formula): Proof | undefined {
    const belowB = this.subsets(b, without);
    const aboveC = this.supersets(c, without);
    for (const premise of this.ofForm('O')) {
      const { subject: a, predicate: d } = premise;
      if (premise !== without && belowB.has(a) && aboveC.has(d)) {
        return { type: 1, premises: [...chainFrom(a, belowB), ...chainUpTo(d, aboveC), premise] };
      }
    }
    // Types 3 and 5: b overlaps a term that excludes c.
    for (const [premise, d, e] of this.bothWays('E', without)) {
      const overlap = aboveC.has(d) && this.proveOverlap(b, e, without);
      if (overlap) {
        const chains = [...overlap.premises.filter(({ form }) => form === 'A'), ...chainUpTo(d, aboveC)];
        const links = [...overlap.premises.filter(({ form }) => form === 'I'), premise];
        return { type: overlap.type === 4 ? 3 : 5, premises: [...chains, ...links] };
      }
    }
    return undefined;
  }

  private ofForm(form: Form): Formula[] {
    return this.byForm.get(form) ?? [];
  }

  private bothWays(form: 'E' | 'I', without?: Formula): [Formula, string, string][] {
    const readings: [Formula, string, string][] = [];
    for (const premise of this.ofForm(form)) {
      if (premise === without) continue;
      readings.push([premise, premise.subject, premise.predicate], [premise, premise.predicate, premise.subject]);
    }
    return readings;
  }

  private supersets(term: string, without?: Formula): Reach {
    return reach(term, this.bySubject, 'predicate', without);
  }

  private subsets(term: string, without?: Formula): Reach {
    return reach(term, this.byPredicate, 'subject', without);
  }
}

function reach(start: string, edges: Map<string, Formula[]>, end: 'subject' | 'predicate', without?: Formula): Reach {
  const reached: Reach = new Map();
  reached.set(start, undefined);
  for (const term of reached.keys()) {
    for (const edge of edges.get(term) ?? []) {
      if (edge !== without && !reached.has(edge[end])) reached.set(edge[end], edge);
    }
  }
  return reached;
}

function chainUpTo(term: string, supersets: Reach): Formula[] {
  const chain: Formula[] = [];
  for (let edge = supersets.get(term); edge; edge = supersets.get(edge.subject)) chain.push(edge);
  return chain.reverse();
}

function chainFrom(term: string, subsets: Reach): Formula[] {
  const chain: Formula[] = [];
  for (let edge = subsets.get(term); edge; edge = subsets.get(edge.predicate)) chain.push(edge);
  return chain;
}
