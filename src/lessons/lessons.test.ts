import { expect, test } from 'vitest';
import { readFixture } from '../../e2e/support/fixtures';
import { memoryStore, nodeHost } from '../../e2e/support/node-host';
import { localProbes } from '../cli/machine';
import { BUILT_IN_LESSONS, currentName } from '../formats/built-in-lessons';
import { parseLesson, readLessonFile } from '../formats/lesson-file';
import { rateOf, simulatedAnswers } from '../../e2e/support/simulated-runs';
import { differenceInterval } from '../stats/intervals';
import { integers, sum } from '../stats/series';
import { GLOSSARY } from '../ui/glossary';
import { RunStudy } from '../jobs/run-study';
import { evidenceOf } from './evidence';
import { namingWarning, plannedRuns } from './lesson';
import { readingOf } from './reading';

const own = readFixture('formats/lesson-v1.json');

test('the course takes 90 minutes, and every released link opens a lesson of it', () => {
  expect(sum([...BUILT_IN_LESSONS.values()].map(({ minutes }) => minutes))).toBe(90);
  const released = 'length directions why fix tuning probes use knowing positions study-examples'.split(' ');
  expect(released.filter((name) => !BUILT_IN_LESSONS.has(currentName(name)))).toEqual([]);
});

test('each built-in lesson has sources, and only terms of the glossary', () => {
  for (const lesson of BUILT_IN_LESSONS.values()) {
    expect(lesson.sources.length).toBeGreaterThan(0);
    const terms = [...JSON.stringify(lesson).matchAll(/\[\[([^|\]]+)/g)].map(([, term]) => term);
    expect(Object.keys(GLOSSARY)).toEqual(expect.arrayContaining(terms));
  }
});

test('a lesson of version 1 opens, also as Windows saves it', async () => {
  const utf16 = Buffer.from(`\uFEFF${JSON.stringify(own, undefined, 2).replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(await readLessonFile(utf16)).toMatchObject(own);
  await expect(readLessonFile(Buffer.from('{"format": '))).rejects.toThrow('not valid JSON');
  await expect(readLessonFile(Buffer.from(' '.repeat(2e5)))).rejects.toThrow('larger than 100 kB');
});

const [question] = own.questions;
const running = (settings) => ({ tiny: { ...own.tiny, runs: [{ ...own.tiny.runs[0], settings }] } });
test.each([
  [{ version: 2 }, 'a later Lengthwise'],
  [{ figures: Array(6).fill('heatmap') }, 'a lesson has at most 5 kinds of figure'],
  [{ sources: [{ citation: 'x', url: 'javascript:alert(1)' }] }, 'sources.0.url: must start with https'],
  [{ questions: [{ ...question, answers: question.answers.toReversed() }] }, 'in rising order'],
  [{ questions: [question, { ...question, measure: { kind: 'gap', run: 'z' } }] }, 'the run "z"'],
  [running({ model: 'someone/large' }), '"model" must be one of tiny'],
  [running({ model: 'tiny', perCell: 1000 }), 'over 5,000 items'],
  [running({ model: 'tiny', lenghts: [1] }), 'no setting "lenghts"'],
])('a lesson is refused with its fault: %#', (changes, cause) => {
  expect(() => parseLesson({ ...own, ...changes })).toThrow(cause);
});

test('a lesson cannot choose what is downloaded', () => {
  const lesson = parseLesson({ ...own, pretrained: running({ model: 'someone/large', adapter: 'someone/lora' }).tiny });
  expect(plannedRuns(lesson, 'pretrained', 'chosen')[0].spec.experiment).toMatchObject({
    model: 'chosen',
    adapter: '',
  });
});

/** A run of tiny with `n` items of each length, and that share of them right. */
function evidence(lesson, shares, n) {
  const results = shares.flatMap((share, length) =>
    integers(1, n).map((item) => ({
      type: 1,
      length,
      hypothesis: `${item}`,
      correct: item <= share * n,
      f1: 0,
      solvingRules: [],
    })),
  );
  return plannedRuns(lesson, 'tiny').map((run) => ({ ...run, answersBySeed: [results] }));
}

test.each([
  [[1, 1, 1, 1, 1, 0, 0, 0], 50, [1], 'at length 4.5'],
  [[1, 0, 0, 0, 0, 0, 0, 0], 50, [0], 'at length 0.4'],
  [[1, 1, 1, 1, 1, 1, 1, 1], 50, [2], 'Holds as far as tested'],
  [[0, 0, 0, 0, 0, 0, 0, 0], 50, [0], 'At chance from the start'],
  [[1, 1, 0.5, 0.5, 0.5, 0, 0, 0], 4, [0, 1], 'Breaks at'],
  [[0, 0, 0, 1, 1, 1, 1, 1], 50, [0, 1, 2], 'did not fall'],
])('the reading follows the data: %j of %i', (shares, n, fitting, words) => {
  const lesson = BUILT_IN_LESSONS.get('length');
  expect(readingOf(lesson.questions[0], evidence(lesson, shares, n))).toMatchObject({
    fitting,
    sentence: expect.stringContaining(words),
  });
});

test('equal scores are inconclusive on few items, and a probe that was not fitted settles nothing', () => {
  const [study, probes] = ['study-examples', 'probes'].map((name) => BUILT_IN_LESSONS.get(name));
  const fitting = (n) => readingOf(study.questions[0], evidence(study, new Array(8).fill(0.5), n)).fitting;
  expect([fitting(4), fitting(1000)]).toEqual([[0, 1, 2], [1]]);
  expect(readingOf(probes.questions[0], evidence(probes, [1], 1)).fitting).toEqual([0, 1]);
});

const BY_ANSWERS = ['half-length', 'accuracy', 'gap', 'difference'];
const questionsOnAnswers = [...BUILT_IN_LESSONS].flatMap(([name, lesson]) =>
  lesson.questions.flatMap((asked, place) =>
    BY_ANSWERS.includes(asked.measure.kind) ? [[name, place + 1, lesson, asked]] : [],
  ),
);

test.each(questionsOnAnswers)('in the lesson %s, question %i seldom has a false reading', (_, __, lesson, asked) => {
  const runs = plannedRuns(lesson, lesson.tiny ? 'tiny' : 'pretrained');
  const outcomeOf = (accuracy, perCell, seed) => {
    const found = runs.map((run) => ({
      ...run,
      answersBySeed: [simulatedAnswers(run.spec, accuracy, perCell, `${run.id} ${seed}`, 0)],
    }));
    const { fitting } = readingOf(asked, found);
    return fitting.length === 1 ? fitting[0] : undefined;
  };
  // Length and treatment change nothing, and types differ.
  const byType = ({ type }) => (type % 2 ? 0.85 : 0.7);
  const value = { 'half-length': Infinity, accuracy: 0.8 }[asked.measure.kind] ?? 0;
  const truth = asked.answers.findIndex(({ below = Infinity }) => value < below || below === Infinity);
  for (const perCell of [1, 8])
    expect(rateOf(40, (seed) => ![truth, undefined].includes(outcomeOf(byType, perCell, seed)))).toBeLessThanOrEqual(
      0.05,
    );
  // With nothing learned there is nothing to carry over, or to shrug a push off with.
  const deniesAFall = truth > 0 && asked.answers[truth - 1].below < 0;
  if (deniesAFall) expect(outcomeOf(() => 0, 50, 1)).toBeUndefined();
});

test('a token probe’s fall is from its own score on the seen lengths, and one at its baseline shows nothing', () => {
  const lesson = BUILT_IN_LESSONS.get('why');
  const finding = (score, verdict) => ({
    score,
    low: score - 0.03,
    high: score + 0.03,
    baseline: 0.6,
    control: 0.5,
    verdict,
  });
  const fitting = (seen, unseen, verdict = 'above') => {
    const labelMap = { layer: 2, seen: finding(seen, verdict), unseen: finding(unseen, verdict) };
    return readingOf(lesson.questions[2], [{ ...plannedRuns(lesson, 'tiny')[0], answersBySeed: [[]], labelMap }])
      .fitting;
  };
  expect([fitting(0.95, 0.6), fitting(0.83, 0.8), fitting(0.6, 0.6, 'level')]).toEqual([[0], [1], [0, 1]]);
});

/** The lesson's study on the built-in models, with that many items a cell. */
async function taken(name, perCell, seeds = 1) {
  const lesson = structuredClone(BUILT_IN_LESSONS.get(name));
  lesson.tiny.runs.forEach(({ settings }, place) => (settings.perCell = perCell[place] ?? perCell));
  const host = nodeHost();
  const study = new RunStudy({ ledger: memoryStore(), openProbes: localProbes });
  for (const attempt of integers(0, seeds - 1))
    await host.borrow('test', (loan) => study.runSeed(loan, plannedRuns(lesson, 'tiny', '', attempt), attempt)).ended;
  const found = [];
  await host.borrow('test', async (loan) => {
    for (const arm of plannedRuns(lesson, 'tiny', '', seeds - 1))
      found.push(await evidenceOf(lesson, arm, study.jobsOf(arm.id), { loan, openProbes: localProbes }));
  }).ended;
  return lesson.questions.map((asked) => {
    const { fitting, sentence } = readingOf(asked, found);
    return { answers: fitting.map((place) => asked.answers[place].text), sentence };
  });
}

test.each([
  ['length', 3, [['From length 3, but before 6'], ['Far worse: over 50 points lower']]],
  ['architectures', 12, [['Under half right'], ['80% or more'], ['Yes: by half a bit or more']]],
  ['why', 12, [['Half or more'], ['No: it gains under 20 points'], ['Over 10 points worse']]],
  ['fix', 6, [['Under 20%'], ['Over 90%']]],
  ['use', 25, [['88% or more'], ['Cost less, or nothing'], ['Over 20 points worse'], ['Little or nothing']]],
  ['study-examples', 3, [['Hurt, by over 5 points', 'Make little difference']]],
  ['positions', 20, [['No, or hardly'], ['Yes, by over 5 points']]],
  [
    'probes',
    [6, 50],
    [
      ['About a coin toss: under 0.65'],
      ['No, or hardly'],
      ['Well above 0.5'],
      ['The model’s confidence', 'Neither', 'The probe'],
      ['Poorly or unevenly: a mean AUC under 0.8'],
    ],
  ],
])('the lesson %s leads to its conclusions', async (name, perCell, conclusions) => {
  expect((await taken(name, perCell)).map(({ answers }) => answers)).toEqual(conclusions);
});

test('attention that spreads no more than it varies is no dilution', () => {
  const lesson = BUILT_IN_LESSONS.get('architectures');
  const fitting = (gain, error) => {
    const at = (length, mean) => ({ length, seen: length === 8, n: 16, even: 5, mean, error, layers: [{}] });
    const run = { ...plannedRuns(lesson, 'tiny')[0], answersBySeed: [[]], entropy: [at(8, 2), at(32, 2 + gain)] };
    return readingOf(lesson.questions[2], [run]).fitting;
  };
  expect([fitting(0, 0.05), fitting(0.7, 0.3), fitting(1, 0.05)]).toEqual([[0], [0, 1], [1]]);
});

test('a further seed is pooled, and the reading gives their spread', async () => {
  const [{ sentence }] = await taken('length', 1, 2);
  expect(sentence).toMatch(/That pools 2 draws of items, on which .* scored from \d+% to \d+%/);
});

test('the interval of a difference is that of Newcombe’s example', () => {
  const interval = differenceInterval({ correct: 48, n: 80 }, { correct: 56, n: 70 });
  expect(interval).toEqual({ low: expect.closeTo(0.0524, 4), high: expect.closeTo(0.3339, 4) });
});

test('a run that is renamed for one kind of model is pointed out, and a share that is given in percent is refused', () => {
  const lesson = structuredClone(BUILT_IN_LESSONS.get('length'));
  lesson.tiny.runs[1].id = 'other';
  expect(namingWarning(parseLesson(lesson), 'tiny')).toContain('no run "long". If that is its "other"');
  expect(
    [...BUILT_IN_LESSONS.values()].flatMap((built) =>
      ['tiny', 'pretrained'].flatMap((kind) => namingWarning(built, kind) ?? []),
    ),
  ).toEqual([]);
  const answers = [
    { below: 50, text: 'a', meaning: 'a' },
    { text: 'b', meaning: 'b' },
  ];
  expect(() => parseLesson({ ...own, questions: [{ ...question, answers }] })).toThrow(
    '"below": 50, but what it measures is a share',
  );
});

test('a reading’s difference is that of the scores as printed', () => {
  const { spec } = plannedRuns(BUILT_IN_LESSONS.get('length'), 'tiny')[0];
  const answersBySeed = [
    [
      { type: 1, length: 2, n: 1000, correct: 484 },
      { type: 1, length: 6, n: 1000, correct: 636 },
    ],
  ];
  const { sentence } = readingOf({ ...question, measure: { kind: 'gap', run: 'a' } }, [
    { id: 'a', spec, answersBySeed },
  ]);
  expect(sentence).toMatch(/scored 64%, and on the seen ones 48%: \+16 points/);
});
