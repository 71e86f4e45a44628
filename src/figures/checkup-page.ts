import { checkupText } from '../formats/checkup-file';
import { checkupName, type Checkup } from '../jobs/checkup';
import { changesOf, regressionOf } from '../analysis/checkup/changes';
import { findingsOf } from '../analysis/checkup/findings';
import { answerWarnings } from '../analysis/answer-warnings';
import { counted, formatDuration } from '../text/units';
import { checkupCurve } from './checkup-curve';
import {
  CHECKUP_METHOD,
  changeText,
  failureLines,
  foldedText,
  rowsOf,
  summaryOf,
  type CheckupRow,
} from './checkup-text';
import { tag, type Content } from './markup';
import { provenanceLine } from './provenance';
import { folded, htmlPage } from './standalone';
import { svgOf } from './svg/draw';

const STYLE = `
body { max-width: 76rem }
section { display: grid; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr)); gap: 0 1.5rem; padding: 0.7rem 0; border-top: 1px solid #e1e4ea; break-inside: avoid }
section :is(h2, p) { margin: 0; overflow-wrap: anywhere }
section div + figure + div { font-size: 0.87rem }
.a { color: #3553d4 } .b { color: #b04a00 }`;

function row({ sides, change }: CheckupRow): Content {
  const last = sides[sides.length - 1];
  return tag(
    'section',
    {},
    tag(
      'div',
      {},
      tag('h2', {}, last.title),
      tag(
        'p',
        { class: 'note' },
        `${last.types.join('; ')} · ${sides.map(({ n }) => counted(n, 'item')).join(' and ')}`,
      ),
      sides.map(({ sentence }, side) =>
        tag('p', {}, sides.length > 1 && tag('b', { class: 'ab'[side] }, `${'AB'[side]} `), sentence),
      ),
      change && tag('p', {}, tag('b', {}, changeText(change))),
    ),
    tag(
      'figure',
      { role: 'img', 'aria-label': `${last.title}: accuracy by length` },
      svgOf(checkupCurve(sides, { width: 380, height: 120 })),
    ),
    tag(
      'div',
      {},
      failureLines(sides).map(([name, text]) => tag('p', {}, tag('span', { class: 'note' }, `${name}: `), text)),
    ),
  );
}

/** One page with a row for each task, beside an earlier checkup if one is given. It holds the checkup's own data. */
export function checkupPage(checkup: Checkup, earlier?: Checkup): string {
  const { head, results, progress, isWhole } = checkup;
  const findings = findingsOf(checkup);
  const changes = earlier ? changesOf(earlier, checkup) : [];
  const rows = rowsOf(findings, changes);
  const took = `${counted(results.length, 'item')} in ${formatDuration(progress.seconds)}${isWhole ? '' : ', unfinished'}`;
  return htmlPage(
    `Checkup of ${checkupName(head)}`,
    [
      tag('p', {}, earlier ? tag('b', {}, regressionOf(changes, checkup).sentence) : summaryOf(findings)),
      earlier &&
        tag(
          'p',
          {},
          tag('b', { class: 'a' }, 'A'),
          ` is ${checkupName(earlier.head)}, and `,
          tag('b', { class: 'b' }, 'B'),
          ' is this one.',
        ),
      rows.shown.map(row),
      rows.folded.length > 0 && folded(foldedText(rows.folded), rows.folded.map(row)),
      tag('p', { class: 'note' }, CHECKUP_METHOD),
      [...(head.model.warnings ?? []), ...answerWarnings(results)].map((warning) =>
        tag('p', {}, `Warning: ${warning}`),
      ),
      tag('p', { class: 'note' }, `${took} · ${provenanceLine(head.model, head.settings.seed)}`),
    ],
    { head: tag('script', { type: 'application/json' }, { markup: checkupText(checkup) }), style: STYLE },
  );
}
