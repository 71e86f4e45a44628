import { shownCells, trainingOf, type RunSpec } from '../runs/grid/spec';
import { evenAnswers, tally, tallyLengths, type AnswersBySeed, type Tally } from '../runs/grid/tally';
import { cellKey } from '../tasks/grid';
import { formatPercent } from '../text/units';

const shareOf = ({ correct, n }: Tally) => formatPercent(correct / n);

/** What the outlined cells are. */
export function seenName(spec: RunSpec): string {
  if (spec.tunedOn && !spec.experiment.adapter) return 'To be trained on';
  return trainingOf(spec) ? 'Trained on' : 'Seen lengths';
}

/** What a heatmap comes to. Empty until it has answers to compare. */
export function accuracySentence(spec: RunSpec, answersBySeed: AnswersBySeed): string {
  const [{ task }, answers] = [spec.experiment, evenAnswers(answersBySeed.flat())];
  const seen = new Set(shownCells(spec).flatMap((cell) => (cell.seen ? [cellKey(cell)] : [])));
  const [inside, outside] = [true, false].map((is) =>
    tally(
      task,
      answers.filter((own) => seen.has(cellKey(own)) === is),
    ),
  );
  if (inside.n > 0 && outside.n > 0) {
    const where = seenName(spec) === 'Trained on' ? 'at the lengths it was trained on' : 'in the outlined cells';
    return `It gets ${shareOf(inside)} right ${where}, and ${shareOf(outside)} at the others.`;
  }
  const [first, ...rest] = tallyLengths(task, answers);
  const last = rest.at(-1);
  return last
    ? `It gets ${shareOf(first)} right at length ${first.length}, and ${shareOf(last)} at length ${last.length}.`
    : '';
}
