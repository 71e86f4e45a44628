import { interventionName } from '../experiments/interventions';
import {
  LESSON_FORMAT,
  LESSON_LIMITS,
  lessonSchema,
  MODEL_KINDS,
  plannedRuns,
  questionsFor,
  runsOf,
  type Lesson,
  type LessonMeasure,
  type LessonQuestion,
} from '../lessons/lesson';
import type { PlannedRun } from '../jobs/run-study';
import { TASKS } from '../tasks/registry';
import { decodeText } from '../text/encodings';
import { messageOf } from '../text/errors';
import { formatBytes } from '../text/units';
import { parseVersioned } from './versioned';

function assertProbeable({ questions }: Lesson, { id, tuned, spec: { experiment } }: PlannedRun): void {
  const asked = new Set(
    questions.flatMap(({ measure }) => (measure.kind === 'token-probe' && measure.run === id ? [measure.label] : [])),
  );
  const labels = Object.keys(TASKS[experiment.task].labels);
  if (asked.size > 0 && (tuned ?? interventionName(experiment)))
    throw new Error(`A token probe reads a model as it is, and the run "${id}" tunes or changes it.`);
  if (asked.size > 1 || [...asked].some((label) => !labels.includes(label)))
    throw new Error(`The token probes of the run "${id}" must all read one label: ${labels.join(', ')}.`);
}

/** Those that a measure can take. A length has none. */
function valuesOf(measure: LessonMeasure): [low: number, high: number] {
  if (measure.kind === 'half-length') return [0, Infinity];
  if (measure.kind === 'entropy') return [-Infinity, Infinity];
  const isDifference =
    measure.kind === 'gap' ||
    measure.kind === 'difference' ||
    ('label' in measure && measure.lengths === 'gap') ||
    ('score' in measure && measure.score.startsWith('over'));
  return [isDifference ? -1 : 0, 1];
}

function assertReachable({ measure, answers }: LessonQuestion, place: number): void {
  const [low, high] = valuesOf(measure);
  const stray = answers.find(({ below = low }) => below < low || below > high)?.below;
  if (stray === undefined) return;
  const range = high === 1 ? `a share from ${low} to 1, so 50% is 0.5` : 'a length, from 0 up';
  throw new Error(`Question ${place + 1} has "below": ${stray}, but what it measures is ${range}.`);
}

export function parseLesson(json: unknown): Lesson {
  const lesson = parseVersioned(json, LESSON_FORMAT, lessonSchema, {
    kind: 'a Lengthwise lesson',
    noun: 'lesson',
    subject: 'The lesson',
  });
  for (const kind of MODEL_KINDS) {
    const planned = plannedRuns(lesson, kind);
    const ids = planned.map(({ id }) => id);
    for (const run of planned) assertProbeable(lesson, run);
    if (new Set(ids).size < ids.length) throw new Error(`Two ${kind} runs have the same id.`);

    if (lesson[kind] && questionsFor(lesson, kind).length === 0)
      throw new Error(`No question is about the ${kind} runs.`);
  }
  const known = MODEL_KINDS.flatMap((kind) => lesson[kind]?.runs.map(({ id }) => id) ?? []);
  const unknown = lesson.questions.flatMap(({ measure }) => runsOf(measure)).find((id) => !known.includes(id));
  if (unknown !== undefined)
    throw new Error(`A question is about the run "${unknown}", which the lesson does not have.`);
  lesson.questions.forEach(assertReachable);
  return lesson;
}

export function assertLessonSize(bytes: number): void {
  if (bytes > LESSON_LIMITS.bytes)
    throw new Error(`It is larger than ${formatBytes(LESSON_LIMITS.bytes)}, the most that a lesson takes.`);
}

export async function readLessonFile(bytes: Uint8Array): Promise<Lesson> {
  assertLessonSize(bytes.length);
  const { text } = await decodeText(bytes);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new Error(`It is not valid JSON: ${messageOf(cause)}`, { cause });
  }
  return parseLesson(json);
}
