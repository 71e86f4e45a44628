import { labAccuracy, meanChance } from '../jobs/lab/accuracy';
import { divided, type Scope } from '../jobs/lab/divisions';
import type { LabResult } from '../jobs/lab/examination';
import type { ItemFacts } from '../jobs/lab/items';
import { formatPercent } from '../text/units';
import type { MatrixCell } from './cell-grid';
import { sequential, veilFor } from './cells';
import type { Canvas, Figure } from './figure';
import { plainLabel } from './markup';
import { matrixFigure } from './matrix';
import { wilsonText } from './uncertainty';

/** Accuracy by type and length. `chosen` is a row and a column. */
export function accuracyFigure(
  { title, scope, chosen }: { title: string; scope: Scope; chosen?: [number, number] },
  results: readonly LabResult[],
  canvas: Canvas,
): Figure {
  const { rows, columns } = scope.grid();
  const gridOf = <Item extends ItemFacts>(items: readonly Item[]) =>
    divided(items, rows).map((row) => divided(row, columns));
  const planned = gridOf(scope.items);
  const cells = gridOf(results.filter((result) => scope.has(result))).map((inRow, row) =>
    inRow.map((answered, column): MatrixCell | undefined => {
      const accuracy = labAccuracy(answered);
      const { n, distinct, correct } = accuracy;
      const chance = meanChance(planned[row][column]);
      if (n === 0) return planned[row][column].length > 0 ? { hover: 'No answers yet' } : undefined;
      const hover = [
        `<b>${plainLabel(rows.names[row])}, ${columns.names[column]}</b>`,
        `${formatPercent(correct / n)} right: ${correct} of n = ${n}`,
        wilsonText(accuracy),
        ...(chance === undefined ? [] : [`Chance: ${formatPercent(chance)}`]),
      ];
      return {
        value: correct / n,
        label: `${Math.round((100 * correct) / n)}${chance === undefined ? '' : `<br><small>(${Math.round(100 * chance)})</small>`}`,
        veil: veilFor(distinct),
        hover: hover.join('<br>'),
      };
    }),
  );
  return matrixFigure(
    {
      title,
      subtitle: `Right answers, %${meanChance(scope.items) === undefined ? '' : ' · chance is in brackets'}`,
      xTitle: columns.title,
      yTitle: '',
      columns: columns.names,
      rows: rows.names,
      cells,
      scale: sequential({ tickformat: '.0%' }),
      outlines: chosen && [[chosen[0], chosen[1], chosen[1]]],
    },
    canvas,
  );
}
