import * as z from 'zod';
import { hexHash } from '../../stats/random';
import { messageOf } from '../../text/errors';
import { formulaList, parseRecord, type JsonRecord } from '../../text/records';
import { ITEM_LIMITS } from '../grid-task';
import { plainFormula } from './formula';
import type { PremiseItem } from './generator';
import { solve } from './solve';

/** Fixed items, asked in place of generated ones. */
export interface ItemSet {
  /** It ends in a hash of the items, so that an experiment names these items and no others. */
  name: string;
  /** Whether they are the paper's own. */
  isPublished: boolean;
  items: PremiseItem[];
}

const MAX_SET_ITEMS = 20_000;
/** As the paper's files name their bases, such as te_L_ds_110. */
const PUBLISHED_BASE = /_ds_\d+$/;

const text = z.string('must be text');
const problemSchema = z.object({ hypothesis: text, premises: formulaList.optional() });
const itemSchema = problemSchema.extend({
  base: text.optional(),
  knowledgeBase: formulaList,
  study: z.array(problemSchema, 'must be a list of solved examples').optional(),
});

/** Type and length come from the solver, and a gold answer that is given must agree with it. */
function solved(knowledgeBase: string[], given: z.infer<typeof problemSchema>) {
  const { premises, type, length } = solve(knowledgeBase, given.hypothesis);
  const gold = given.premises && [...new Set(given.premises.map(plainFormula))];
  if (gold && gold.toSorted().join() !== premises.toSorted().join()) {
    throw new Error(`Its "premises" are not the minimal proof, which is: ${premises.join(', ')}.`);
  }
  if (length > ITEM_LIMITS.length) throw new Error(`Its length is ${length}, and the limit is ${ITEM_LIMITS.length}.`);
  return { type, length, hypothesis: plainFormula(given.hypothesis), premises: gold ?? premises };
}

const shortHash = (content: string) => hexHash(content).padStart(8, '0');

export function readItem({ where, value }: JsonRecord): PremiseItem {
  try {
    const given = parseRecord(value, itemSchema);
    const knowledgeBase = given.knowledgeBase.map(plainFormula);
    const query = solved(knowledgeBase, given);
    const content = `${knowledgeBase.join()};${query.hypothesis}`;
    return {
      id: `f${shortHash(content)}${shortHash(`again ${content}`)}`,
      base: given.base ?? `b${shortHash(knowledgeBase.join())}`,
      knowledgeBase,
      ...query,
      ...(given.study?.length && { study: given.study.map((example) => solved(knowledgeBase, example)) }),
    };
  } catch (cause) {
    throw new Error(`${where}: ${messageOf(cause)}`, { cause });
  }
}

export function assertSetSize(count: number): void {
  if (count <= MAX_SET_ITEMS) return;
  throw new Error(
    `It has over ${MAX_SET_ITEMS.toLocaleString('en')} items, the most that are read. Save a part of it.`,
  );
}

/** An item that comes twice counts once. */
export function itemSetOf(fileName: string, given: PremiseItem[]): ItemSet {
  const items = [...new Map(given.map((item) => [item.id, item])).values()];
  return {
    name: `${fileName.replace(/\.[^.]*$/, '')} #${shortHash(JSON.stringify(items)).slice(0, 6)}`,
    isPublished: items.every(({ base }) => PUBLISHED_BASE.test(base)),
    items,
  };
}
