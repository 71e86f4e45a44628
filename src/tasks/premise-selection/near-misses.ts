import type { Random } from '../../stats/random';
import { formula, formulaText, parseFormula, type Form } from './formula';
import type { PremiseItem } from './generator';
import { premiseList } from './prompt';

/** The forms that take as many words. */
const THREE_WORD_FORMS: Form[] = ['A', 'E', 'I'];

/**
 * The proof with one premise replaced. Other premises of the base come first, since a model cannot rule them out by
 * looking; a base with too few gives way to changed quantifiers.
 */
export function nearMisses({ knowledgeBase, premises }: PremiseItem, count: number, random: Random): string[] {
  const distractors = knowledgeBase.filter((premise) => !premises.includes(premise));
  const wordCount = (premise: string) => premise.split(' ').length;
  const requantified = (premise: string) => {
    const { form, subject, predicate } = parseFormula(premise);
    const forms = THREE_WORD_FORMS.filter((other) => other !== form);
    return forms.map((other) => formulaText(formula(other, subject, predicate)));
  };
  const replacing = (substitutes: (premise: string) => string[]) =>
    random.shuffled(
      premises.flatMap((premise, place) =>
        substitutes(premise).map((other) => premiseList(premises.with(place, other))),
      ),
    );
  const misses = [
    ...replacing((premise) => distractors.filter((other) => wordCount(other) === wordCount(premise))),
    ...replacing((premise) => distractors.filter((other) => wordCount(other) !== wordCount(premise))),
    ...replacing(requantified),
  ];
  return [...new Set(misses)].slice(0, count);
}
