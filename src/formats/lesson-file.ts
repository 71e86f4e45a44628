import {
  LESSON_FORMAT,
  LESSON_LIMITS,
  lessonSchema,
  MODEL_KINDS,
  plannedRuns,
  questionsFor,
  runsOf,
  type Lesson,
} from '../runs/lessons/lesson';
import { TASKS } from '../tasks/registry';
import { decodeText } from '../text/encodings';
import { messageOf } from '../text/errors';
import { formatBytes } from '../text/units';
import { parseVersioned } from './versioned';

export function parseLesson(json: unknown): Lesson {
  const lesson = parseVersioned(json, LESSON_FORMAT, lessonSchema, {
    kind: 'a Lengthwise lesson',
    noun: 'lesson',
    subject: 'The lesson',
  });
  for (const kind of MODEL_KINDS) {
    const planned = plannedRuns(lesson, kind);
    const ids = planned.map(({ id }) => id);
    for (const { measure } of lesson.questions) {
      const run = planned.find(({ id }) => id === measure.run);
      if (!run || measure.kind !== 'token-probe') continue;
      const labels = Object.keys(TASKS[run.spec.experiment.task].labels);
      if (run.tuned || !labels.includes(measure.label))
        throw new Error(
          `A token probe needs a run that is not tuned, and one of its task's labels: ${labels.join(', ')}.`,
        );
    }
    if (new Set(ids).size < ids.length) throw new Error(`Two ${kind} runs have the same id.`);
    if (lesson[kind] && questionsFor(lesson, kind).length === 0)
      throw new Error(`No question is about the ${kind} runs.`);
  }
  const known = MODEL_KINDS.flatMap((kind) => lesson[kind]?.runs.map(({ id }) => id) ?? []);
  const unknown = lesson.questions.flatMap(({ measure }) => runsOf(measure)).find((id) => !known.includes(id));
  if (unknown !== undefined)
    throw new Error(`A question is about the run "${unknown}", which the lesson does not have.`);
  return lesson;
}

export async function readLessonFile(file: Blob): Promise<Lesson> {
  if (file.size > LESSON_LIMITS.bytes)
    throw new Error(`It is larger than ${formatBytes(LESSON_LIMITS.bytes)}, the most that a lesson takes.`);
  const { text } = await decodeText(new Uint8Array(await file.arrayBuffer()));
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new Error(`It is not valid JSON: ${messageOf(cause)}`, { cause });
  }
  return parseLesson(json);
}
