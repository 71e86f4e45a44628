import type { Data } from 'plotly.js';
import type { Result } from '../../experiment/results';
import type { Experiment } from '../../experiment/schema';
import { tallyLengths, type Tally } from '../../experiment/tally';
import { formatPercent } from '../../text/units';
import { SURFACE_RULE_NAMES, SURFACE_RULES } from '../../tasks/premise-selection/baselines';
import { band, COLOURS } from './figure';

export function intervalText({ low, high }: Tally): string {
  return `95% Wilson interval: ${formatPercent(low)} to ${formatPercent(high)}`;
}

/** Accuracy by length over all types, beside chance and the surface rules. It is drawn on the second y axis. */
export function lengthTraces({ answerMode }: Experiment, results: readonly Result[]): Data[] {
  const tallies = tallyLengths(results);
  const x = tallies.map(({ length }) => length);
  const line = (name: string, shareOf: (tally: Tally) => number | undefined, style: object, about = name) => ({
    type: 'scatter' as const,
    mode: 'lines' as const,
    yaxis: 'y2',
    name,
    // An empty trace would drop out of the legend, and the plot would shift with the first result.
    x: x.length > 0 ? x : [null],
    y: x.length > 0 ? tallies.map((tally) => 100 * (shareOf(tally) ?? 0)) : [null],
    line: { width: 1.3, ...style },
    hovertemplate: `${about}: %{y:.0f}%<extra></extra>`,
  });
  const ruleColours = [COLOURS.orange, COLOURS.green, COLOURS.amber, COLOURS.purple];
  return [
    { ...band(x, tallies, 100), yaxis: 'y2' },
    ...(answerMode === 'constrained'
      ? [line('Chance', ({ chance }) => chance, { color: COLOURS.muted, dash: 'dash' })]
      : []),
    ...SURFACE_RULE_NAMES.map((rule, index) => {
      const { name, description } = SURFACE_RULES[rule];
      return line(
        `Rule: ${name}`,
        ({ rules }) => rules?.[rule],
        { color: ruleColours[index], dash: 'dot' },
        description,
      );
    }),
    {
      ...line('Model', ({ n, correct }) => correct / n, { color: COLOURS.accent, width: 2.5 }),
      mode: 'lines+markers',
      legendrank: 0,
      text: tallies.map((tally) => `n = ${tally.n}<br>${intervalText(tally)}`),
      hovertemplate: 'Model: %{y:.0f}%, %{text}<extra></extra>',
    },
  ];
}
