import type { Trace } from './chart';
import type { RunSpec } from '../runs/grid/spec';
import { EXACT, tallyLengths, type AnswersBySeed, type Measure, type Tally } from '../runs/grid/tally';
import { TASKS } from '../tasks/registry';
import { band, COLOURS } from './figure';
import { uncertaintyOf } from './uncertainty';
import { argMax, sum } from '../stats/series';

/** The best blind rule is drawn where it gets this share of the model's score. The others fold away. */
const RIVAL_SHARE = 0.5;

/** Accuracy by length over all types, beside chance and the surface rules. It is drawn on the second y axis. */
export function lengthTraces(
  { experiment, origin }: RunSpec,
  answersBySeed: AnswersBySeed,
  measure: Measure,
  placeOf: (length: number) => number,
  isUnfolded = false,
): { lines: Trace[]; canUnfold: boolean } {
  const { task, answerMode } = experiment;
  const hasBaselines = measure === EXACT && origin !== 'published';
  const tallies = tallyLengths(task, answersBySeed.flat(), measure);
  const bySeed = answersBySeed.flatMap((results) => tallyLengths(task, results, measure));
  const spreads = tallies.map(({ length }) => uncertaintyOf(bySeed.filter((own) => own.length === length)));
  const x = tallies.map(({ length }) => placeOf(length));
  const line = (name: string, shareOf: (tally: Tally) => number | undefined, style: object, about = name) => ({
    type: 'scatter' as const,
    mode: 'lines' as const,
    yaxis: 'y2',
    name,
    x,
    y: tallies.map((tally) => 100 * (shareOf(tally) ?? 0)),
    line: { width: 1.3, ...style },
    hovertemplate: `${about}: %{y:.0f}%`,
  });
  const ruleColours = [COLOURS.orange, COLOURS.green, COLOURS.amber, COLOURS.purple];
  const rules = Object.entries(hasBaselines ? TASKS[task].rules : {});
  const solvedBy = (rule: string) => sum(tallies.map((own) => own.n * (own.rules?.[rule] ?? 0)));
  const best = rules.at(argMax(rules.map(([rule]) => solvedBy(rule))))?.[0] ?? '';
  const explains = solvedBy(best) > 0 && solvedBy(best) >= RIVAL_SHARE * sum(tallies.map(({ correct }) => correct));
  const lines = [
    { ...band(x, spreads, 100), yaxis: 'y2' },
    ...(hasBaselines && (answerMode !== 'free' || tallies.some(({ chance }) => chance !== undefined))
      ? [line('Chance', ({ chance }) => chance, { color: COLOURS.muted, dash: 'dash' })]
      : []),
    ...rules.flatMap(([rule, { name, description }], index) =>
      isUnfolded || (rule === best && explains)
        ? line(`Rule: ${name}`, (own) => own.rules?.[rule], { color: ruleColours[index], dash: 'dot' }, description)
        : [],
    ),
    {
      ...line('Model', ({ n, correct }) => correct / n, { color: COLOURS.accent, width: 2.5 }),
      mode: 'lines+markers',
      legendrank: 0,
      text: tallies.map(({ n }, index) => `n = ${n}<br>${spreads[index].text}`),
      hovertemplate: 'Model: %{y:.0f}%, %{text}',
    },
  ];
  return { lines, canUnfold: tallies.length > 0 && rules.length > Number(explains) };
}
