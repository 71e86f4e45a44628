import { seededRandom } from '../../stats/random';
import { splitLengths, type Cell } from '../grid';
import type { Item, ItemSettings } from '../grid-task';
import { Catalogue } from './catalogue';
import type { Problem } from './draft';
import { formula, formulaText, termsOf, type Formula } from './formula';
import { MAX_PAPER_LENGTH, paperBase } from './paper-base';
import { smallEpisode, type Episode, type StudyPlan } from './small-base';
import { termNames, trainingSymbols } from './terms';
import { inferenceType } from './types';

export interface SolvedProblem extends Cell {
  hypothesis: string;
  premises: string[];
}

export interface PremiseItem extends Item, SolvedProblem {
  knowledgeBase: string[];
  study?: SolvedProblem[];
}

/** Bases grown around these proofs hold nearly all the published cells between them. */
const SHARED_ANCHORS: Cell[] = [
  { type: 5, length: 19 },
  { type: 6, length: 18 },
  { type: 5, length: 10 },
  { type: 3, length: 19 },
  { type: 7, length: 13 },
  { type: 1, length: 10 },
];
const MAX_BASES_TRIED = 400;

export class ItemGenerator {
  private shared = { index: -1, catalogues: [] as Catalogue[] };

  /** Starts every name, and so every random stream. */
  private readonly stream: string;

  /** `training` makes training items, which draw on that many symbols. */
  constructor(
    private readonly settings: ItemSettings,
    private readonly training?: { symbols: number },
  ) {
    this.stream = `${training ? 'training-' : ''}s${settings.seed}`;
  }

  /** Fastest when all cells are asked for at one index before the next, since they share bases. */
  item(cell: Cell, index: number): PremiseItem {
    const { baseSize, terms } = this.settings;
    const id = `${this.stream}-t${cell.type}-l${cell.length}-i${index}`;
    const plan = this.studyPlan(cell);
    const { name, base, query, study } =
      baseSize === 'paper'
        ? this.paperEpisode(cell, index, id, plan)
        : { name: id, ...smallEpisode(cell, baseSize, plan, seededRandom(id, 'base')) };

    const random = seededRandom(name, 'wording');
    const placeholders = termsOf(base);
    const chosen =
      this.training && terms === 'symbols'
        ? trainingSymbols(placeholders.length, this.training.symbols, random)
        : termNames(terms, placeholders.length, random);
    const names = new Map(chosen.map((term, i) => [placeholders[i], term]));
    const text = ({ form, subject, predicate }: Formula) =>
      formulaText(formula(form, names.get(subject) ?? subject, names.get(predicate) ?? predicate));
    const worded = ({ type, length, hypothesis, premises }: Problem): SolvedProblem => ({
      type,
      length,
      hypothesis: text(hypothesis),
      premises: premises.map(text),
    });
    return {
      id,
      base: name,
      knowledgeBase: random.shuffled(base).map(text),
      ...worded(query),
      ...(plan.count > 0 && { study: study.map(worded) }),
    };
  }

  private studyPlan(cell: Cell): StudyPlan {
    const { prompt, studyCount, alignment } = this.settings;
    if (prompt === 'baseline') return { count: 0, lengths: [] };
    const split = splitLengths(inferenceType(cell.type), this.settings);
    return { count: studyCount, lengths: alignment === 'aligned' ? split.tested : split.seen };
  }

  private paperEpisode(cell: Cell, index: number, id: string, plan: StudyPlan): Episode & { name: string } {
    for (let attempt = 0; attempt < MAX_BASES_TRIED; attempt++) {
      const isShared = attempt < SHARED_ANCHORS.length;
      const name = isShared ? `${this.stream}-i${index}-b${attempt}` : `${id}-b${attempt}`;
      const catalogue = isShared
        ? this.sharedCatalogue(index, attempt, name)
        : new Catalogue(paperBase(ownAnchor(cell, plan, attempt), seededRandom(name, 'base')));

      const random = seededRandom(id, attempt, 'problems');
      const query = catalogue.draw(cell, random);
      if (!query) continue;
      const study: Problem[] = [];
      while (study.length < plan.count) {
        const example = catalogue.drawAmong(cell.type, plan.lengths, random, [query, ...study]);
        if (!example) break;
        study.push(example);
      }
      if (study.length === plan.count) return { name, base: catalogue.base, query, study };
    }
    throw new Error(
      `No paper-size base holds a type ${cell.type} item of length ${cell.length} with ${plan.count} study examples ` +
        `of lengths ${plan.lengths.join(', ')}. Ask for fewer examples, more lengths, or a small base.`,
    );
  }

  private sharedCatalogue(index: number, attempt: number, name: string): Catalogue {
    if (this.shared.index !== index) this.shared = { index, catalogues: [] };
    this.shared.catalogues[attempt] ??= new Catalogue(paperBase(SHARED_ANCHORS[attempt], seededRandom(name, 'base')));
    return this.shared.catalogues[attempt];
  }
}

/** A longer proof holds shorter ones of its type, so every other try makes room for long study examples. */
function ownAnchor(cell: Cell, plan: StudyPlan, attempt: number): Cell {
  if (plan.count === 0 || attempt % 2 === 0) return cell;
  const roomy = Math.max(cell.length, plan.lengths[0] + plan.count);
  return { type: cell.type, length: Math.min(roomy, MAX_PAPER_LENGTH) };
}
