import type { Audit, AuditScore } from '../probes/audit';
import type { Transfer } from '../probes/transfer';
import type { Estimate } from '../stats/bootstrap';
import { breakingLength, breakingSentence } from '../stats/breaking-length';
import { differenceInterval, wilsonInterval } from '../stats/intervals';
import { mean, sum } from '../stats/series';
import { cellKey, fullBlock, type Cell } from '../tasks/grid';
import { counted, formatPercent, formatSigned } from '../text/units';
import { shownCells } from '../experiments/spec';
import { evenAnswers, isResult, tally, withinTypes } from '../analysis/tally';
import { pointsOf } from '../analysis/breaking-lengths';
import type { Written } from '../jobs/inspection/pair';
import { spreadOf, type Answered } from '../analysis/arms';
import type { PlannedRun } from '../jobs/run-study';
import type { LabelMap } from '../jobs/why/explain';
import { mistakesOf } from '../analysis/mistakes';
import type { AttentionEntropy } from '../jobs/why/entropy';
import type { Stopping } from '../jobs/why/stopping';
import type { LessonMeasure, LessonQuestion } from './lesson';

/** A finished arm, with the probes that the lesson asks for. */
export interface Evidence extends PlannedRun, Answered {
  audit?: Audit;
  transfer?: Transfer;
  stopping?: Stopping[];
  labelMap?: LabelMap;
  entropy?: AttentionEntropy[];
  written?: Written;
}

interface Finding {
  /** What was measured, or why nothing could be. */
  sentence: string;
  estimate?: Estimate;
  /** How far the value could have fallen. Where it could not fall as far as an answer denies, that answer shows nothing. */
  room?: { size: number; lack: string };
  /** Why no answer can be read from the value. */
  flaw?: string;
}

export interface Reading extends Pick<Finding, 'sentence' | 'estimate'> {
  /** The answers that the 95% interval leaves open. The run is conclusive where that is one. */
  fitting: number[];
}

type Of<Kind> = Extract<LessonMeasure, { kind: Kind }>;

const WHERE = { all: 'Over all lengths', seen: 'On the seen lengths', unseen: 'On the unseen lengths' };

const AUDIT_SENTENCES: Record<AuditScore, string> = {
  probe: 'The probe’s AUC is',
  surface: 'The surface baseline’s AUC is',
  confidence: 'The AUC of the model’s own confidence is',
  shuffled: 'On shuffled labels the AUC is',
  leaky: 'With copies on both sides of the split, the AUC on coin tosses is',
  sealed: 'With copies kept together, the AUC on coin tosses is',
  overSurface: 'The probe’s AUC less the surface baseline’s is',
  overConfidence: 'The probe’s AUC less that of the model’s confidence is',
};

const twoPlaces = (value: number) => value.toFixed(2);

function stated({ score, low, high }: Estimate, format: (value: number) => string, unit = ''): string {
  return `${format(score)}${unit} (95% interval: ${format(low)} to ${format(high)})`;
}

function cellTest({ spec }: Evidence, lengths: Of<'accuracy'>['lengths']): (cell: Cell) => boolean {
  const cells = shownCells(spec).filter(({ seen }) => lengths === 'all' || seen === (lengths === 'seen'));
  const keys = new Set(cells.map(cellKey));
  return (cell) => keys.has(cellKey(cell));
}

const answersOf = (run: Evidence, lengths: Of<'accuracy'>['lengths']) =>
  evenAnswers(run.answersBySeed.flat().filter(cellTest(run, lengths)));

const tallyOf = (run: Evidence, lengths: Of<'accuracy'>['lengths']) =>
  tally(run.spec.experiment.task, answersOf(run, lengths));

/** What a run surely has above guessing, and so has to lose. */
function roomIn(run: Evidence, lengths: Of<'accuracy'>['lengths']): Finding['room'] {
  const { low, chance = 0 } = tallyOf(run, lengths);
  const where = WHERE[lengths].toLowerCase();
  return { size: low - chance, lack: `“${run.name}” scored too little ${where} for such a fall to show.` };
}

function accuracy(run: Evidence, { lengths }: Of<'accuracy'>): Finding {
  const { n, correct, low, high } = tallyOf(run, lengths);
  if (n === 0) return { sentence: `“${run.name}” has no ${lengths} lengths.` };
  const estimate = { score: correct / n, low, high };
  return {
    estimate,
    sentence: `${WHERE[lengths]}, “${run.name}” got ${correct} of ${counted(n, 'item')} right: ${stated(estimate, formatPercent)}.`,
  };
}

/** The first's accuracy less the second's. Each comes with the words before its score. */
function difference(...sides: [words: string, count: { n: number; correct: number; distinct?: number }][]): Finding {
  const [[, b], [, a]] = sides;
  if (a.n === 0 || b.n === 0) return { sentence: 'The run has no items of those lengths.' };
  const estimate = { score: b.correct / b.n - a.correct / a.n, ...differenceInterval(a, b) };
  // The difference is that of the scores as they are printed.
  const first = Math.round((100 * b.correct) / b.n);
  const second = Math.round((100 * a.correct) / a.n);
  const printed = stated(
    { ...estimate, score: (first - second) / 100 },
    (share) => formatSigned(100 * share, 0),
    ' points',
  );
  return { estimate, sentence: `${sides[0][0]} ${first}%, and ${sides[1][0]} ${second}%: ${printed}.` };
}

function gap(run: Evidence): Finding {
  const counts = withinTypes(run.spec.experiment.task, answersOf(run, 'unseen'), answersOf(run, 'seen'));
  if (!counts) return { sentence: 'No type has both seen and unseen lengths.' };
  return {
    ...difference([`${WHERE.unseen} it scored`, counts[0]], ['on the seen ones', counts[1]]),
    room: roomIn(run, 'seen'),
  };
}

function fall({ spec, answersBySeed }: Evidence): Finding {
  const answers = answersBySeed.flat();
  const block = new Set(
    fullBlock([...new Map(answers.map((answer) => [cellKey(answer), answer])).values()]).map(cellKey),
  );
  const inBlock = evenAnswers(answers).filter((answer) => block.has(cellKey(answer)));
  const found = breakingLength(pointsOf(spec.experiment.task, inBlock));
  const { length, low, high, isAbove, fallsTowards, tested } = found;
  const sentence = `Over lengths ${tested[0]} to ${tested[1]}: ${breakingSentence(found)}`;
  if (fallsTowards === 'shorter') return { sentence: `Accuracy did not fall with length. ${sentence}` };
  const estimate = {
    score: length ?? NaN,
    low: isAbove ? tested[1] : (low ?? -Infinity),
    high: isAbove === false ? tested[0] : (high ?? Infinity),
  };
  // An interval with no clear fall in it is the model's guess, and no finding.
  return found.verdict === 'unclear' && low !== null && high !== null ? { sentence } : { estimate, sentence };
}

function probe({ audit }: Evidence, { score }: Of<'probe'>): Finding {
  if (!audit || 'missing' in audit) return { sentence: `No probe could be fitted. ${audit?.missing ?? ''}`.trim() };
  const estimate = audit.scores[score];
  return {
    estimate,
    sentence: `${AUDIT_SENTENCES[score]} ${stated(estimate, score.startsWith('over') ? formatSigned : twoPlaces)}.`,
  };
}

/** The cells share items, so their bounds are averaged: the interval of cells that all err together. */
function transfer({ transfer: matrix }: Evidence): Finding {
  const cellsWhere = (isOwn: boolean) =>
    matrix?.cells.flatMap((row, train) =>
      row.flatMap((cell, test) => ('auc' in cell && (train === test) === isOwn ? [cell.auc] : [])),
    ) ?? [];
  const onDiagonal = cellsWhere(true);
  const across = cellsWhere(false);
  if (across.length === 0) return { sentence: 'Fewer than two types had enough right and wrong answers for a probe.' };
  const score = mean(across.map((cell) => cell.score));
  const low = mean(across.map((cell) => cell.low));
  const high = mean(across.map((cell) => cell.high));
  const home = twoPlaces(mean(onDiagonal.map((cell) => cell.score)));
  const estimate = { score, low, high };
  const surface = mean(matrix?.cells.flat().flatMap((cell) => ('auc' in cell ? (cell.surface ?? []) : [])) ?? []);
  return {
    estimate,
    sentence: `Over ${counted(onDiagonal.length, 'type')}, a probe’s mean AUC is ${home} on its own type, and on the others ${stated(estimate, twoPlaces)}. Length alone scores ${twoPlaces(surface)}.`,
  };
}

function tooShort(run: Evidence, { lengths }: Of<'too-short'>): Finding {
  const results = run.answersBySeed.flat().filter(isResult).filter(cellTest(run, lengths));
  const mistakes = mistakesOf(run.spec.experiment.task, results);
  const wrong = sum(mistakes.map((mistake) => mistake.wrong));
  const short = sum(mistakes.map((mistake) => mistake.tooShort));
  if (wrong === 0) return { sentence: `${WHERE[lengths]}, no answer was wrong.` };
  const estimate = { score: short / wrong, ...wilsonInterval(short, wrong) };
  return {
    estimate,
    sentence: `${WHERE[lengths]}, ${short} of ${counted(wrong, 'wrong answer')} were too short: ${stated(estimate, formatPercent)}.`,
  };
}

function tokenProbe({ labelMap: map }: Evidence, { lengths }: Of<'token-probe'>): Finding {
  if (!map || 'missing' in map) return { sentence: `No probe could be fitted. ${map?.missing ?? ''}`.trim() };
  const { seen, unseen, layer } = map;
  const estimate = lengths === 'seen' ? seen : unseen;
  if (!estimate) return { sentence: 'The run has no unseen lengths.' };
  const rivals = `Its baseline reads ${formatPercent(estimate.baseline)}, and its control ${formatPercent(estimate.control)}.`;
  const flaw =
    seen.verdict === 'above'
      ? undefined
      : 'On the seen lengths it does not clearly beat both, so it shows nothing of the model.';
  if (lengths !== 'gap') {
    const score = stated(estimate, formatPercent, ' of the tokens');
    return {
      estimate,
      flaw,
      sentence: `${WHERE[lengths]}, the probe of layer ${layer} is right on ${score}. ${rivals}`,
    };
  }
  const score = estimate.score - seen.score;
  const change = {
    score,
    low: score - Math.hypot(estimate.score - estimate.low, seen.high - seen.score),
    high: score + Math.hypot(estimate.high - estimate.score, seen.score - seen.low),
  };
  const points = stated(change, (share) => formatSigned(100 * share, 0), ' points');
  const scores = `${formatPercent(seen.score)} of the tokens on the seen lengths, and ${formatPercent(estimate.score)} on the others`;
  return {
    estimate: change,
    flaw,
    sentence: `The probe of layer ${layer} is right on ${scores}: ${points}. ${rivals}`,
  };
}

/** Student's t for 95%, with the few items that a pretrained model reads at each length, and with more. */
const tFor = (n: number) => (n < 8 ? 3.2 : 2.2);

/** How far attention's entropy has risen from the longest seen length to the longest. */
function dilution({ entropy = [] }: Evidence): Finding {
  const from = entropy.findLast(({ seen }) => seen);
  const to = entropy.at(-1);
  if (!from || !to || from === to || Math.min(from.n, to.n) < 4 || to.layers.every((layer) => !layer))
    return { sentence: 'It has no attention to compare at a seen length and a longer one.' };
  const score = to.mean - from.mean;
  const margin = tFor(Math.min(from.n, to.n)) * Math.hypot(from.error, to.error);
  const estimate = { score, low: score - margin, high: score + margin };
  return {
    estimate,
    sentence: `From length ${from.length} to ${to.length}, the mean entropy of its heads changes by ${stated(estimate, formatSigned, ' bits')}. Even attention would gain ${twoPlaces(to.even - from.even)}.`,
  };
}

function findingOf(measure: LessonMeasure, evidence: (id: string) => Evidence): Finding {
  const run = evidence(measure.run);
  switch (measure.kind) {
    case 'half-length':
      return fall(run);
    case 'accuracy':
      return accuracy(run, measure);
    case 'gap':
      return gap(run);
    case 'difference': {
      const rival = evidence(measure.against);
      const { lengths } = measure;
      const found = difference(
        [`${WHERE[lengths]}, “${run.name}” scored`, tallyOf(run, lengths)],
        [`“${rival.name}”`, tallyOf(rival, lengths)],
      );
      return { ...found, room: roomIn(rival, lengths) };
    }
    case 'probe':
      return probe(run, measure);
    case 'transfer':
      return transfer(run);
    case 'entropy':
      return dilution(run);
    case 'too-short':
      return tooShort(run, measure);
    case 'token-probe':
      return tokenProbe(run, measure);
  }
}

export function readingOf({ measure, answers }: LessonQuestion, runs: readonly Evidence[]): Reading {
  const finding = findingOf(measure, (id) => runs.filter((run) => run.id === id)[0]);
  const { low, high } = finding.estimate ?? { low: -Infinity, high: Infinity };
  const run = runs.filter(({ id }) => id === measure.run)[0];
  const spread = spreadOf(
    run,
    cellTest(run, 'lengths' in measure && measure.lengths !== 'gap' ? measure.lengths : 'all'),
  );
  if (spread && 'worstSeed' in spread) {
    finding.sentence += ['probe', 'transfer', 'token-probe', 'entropy'].includes(measure.kind)
      ? ` That is for the last of ${spread.seeds} draws of items.`
      : ` That pools ${spread.seeds} draws of items, on which “${run.name}” scored from ${formatPercent(spread.worstSeed)} to ${formatPercent(spread.bestSeed)}.`;
  }
  const fitting = [...answers.keys()].filter(
    (index) =>
      low < (answers[index].below ?? Infinity) && (index === 0 || high >= (answers[index - 1].below ?? Infinity)),
  );
  const { sentence, estimate, room } = finding;
  // An answer such as "within 30 points" denies a fall of that size.
  const [only] = fitting;
  const saysNoFall = fitting.length === 1 && only > 0 && (answers[only].below ?? Infinity) > 0;
  const denied = saysNoFall ? -(answers[only - 1].below ?? 0) : 0;
  const flaw = finding.flaw ?? (room && denied > 0 && room.size < denied && low <= 0 ? room.lack : undefined);
  return flaw ? { sentence: `${sentence} ${flaw}`, fitting: [...answers.keys()] } : { sentence, estimate, fitting };
}
