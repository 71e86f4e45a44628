// A checkup's settings and answers. They stand alone as JSON, or within its HTML page, which therefore opens again.
import * as z from 'zod';
import { Checkup, type CheckupHead } from '../jobs/checkup';
import { findingsOf } from '../analysis/checkup/findings';
import { checkupSchema } from '../experiments/checkup-plan';
import type { CheckupResult } from '../analysis/checkup/search';
import { answerWarnings } from '../analysis/answer-warnings';
import { experimentCells, parseExperiment } from '../experiments/experiment';
import { engineOf } from '../experiments/models/engines';
import type { Saved } from '../jobs/store';
import { cellKey } from '../tasks/grid';
import { decodeOurs } from '../text/encodings';
import { tryJson } from '../text/records';
import { modelSchema, natural, resultsSchema } from './parts';
import { assertRunSize, RUN_LIMITS } from './saved-run';
import { parseVersioned, parseWhole, stampOf } from './versioned';

const CHECKUP_FORMAT = { format: 'lengthwise-checkup', version: 2 } as const;
const wording = { kind: 'a Lengthwise checkup', noun: 'checkup', subject: 'The checkup' };
const MOST_TASKS = 50;

const headSchema = z.object({
  version: z.literal([1, 2]),
  scorer: natural.optional(),
  settings: checkupSchema,
  experiments: z.array(z.unknown()).min(1).max(MOST_TASKS),
  model: modelSchema,
  isOver: z.boolean().optional(),
  tooLong: z.record(z.string(), natural).optional(),
});

/** Throws unless a checkup with that head and those results can be shown. */
export function parseCheckup(given: unknown, answers: unknown): { head: CheckupHead; results: CheckupResult[] } {
  const read = parseWhole(given, headSchema, wording);
  const experiments = read.experiments.map((experiment) => parseExperiment(experiment));
  const all = parseWhole(
    { results: answers },
    z.object({ results: z.array(z.looseObject({ task: z.string() })) }),
    wording,
  ).results;
  const results = experiments.flatMap((experiment) => {
    const { task } = experiment;
    const cells = new Set(experimentCells(experiment).map(cellKey));
    const ofTask = parseWhole(
      { [task]: all.filter((result) => result.task === task) },
      z.record(z.string(), resultsSchema(task)),
      wording,
    )[task];
    return ofTask.filter((result) => cells.has(cellKey(result))).map((result) => ({ ...result, task }));
  });
  if (results.length !== all.length)
    throw new Error('The checkup is damaged: it has answers of a task or a length that it did not plan.');
  return { head: { ...read, experiments }, results: results.sort((a, b) => a.order - b.order) };
}

/** It is safe within an HTML script element. */
export function checkupText({ head, results, progress }: Checkup): string {
  return JSON.stringify({
    ...stampOf(CHECKUP_FORMAT),
    ...head,
    first: undefined,
    version: CHECKUP_FORMAT.version,
    seconds: progress.seconds,
    results,
  }).replaceAll('<', '\\u003c');
}

export function readCheckup(bytes: Uint8Array): Saved<CheckupHead, CheckupResult, never> {
  assertRunSize(bytes.length, RUN_LIMITS.textBytes);
  const text = decodeOurs(bytes);
  const json = tryJson(
    text.trimStart().startsWith('<') ? (/<script type="application\/json">([^<]*)</.exec(text)?.[1] ?? '') : text,
  );
  if (json === undefined) throw new Error('The checkup is cut short, or damaged.');
  const { seconds, results } = parseVersioned(
    json,
    CHECKUP_FORMAT,
    z.object({ seconds: z.number(), results: z.unknown() }),
    wording,
  );
  const read = parseCheckup(json, results);
  return {
    entry: { kind: Checkup.kind, origin: 'file', status: read.head.isOver ? 'done' : 'stopped', seconds },
    ...read,
    activations: [],
  };
}

/** What `check` and `report` print. */
export function checkupReport(checkup: Checkup) {
  const { backend, ...model } = checkup.model;
  const { isWhole: complete, progress, head } = checkup;
  return {
    engine: engineOf(backend),
    backend: backend.name,
    device: backend.device,
    model,
    complete,
    minutes: head.settings.minutes,
    seconds: progress.seconds,
    warnings: answerWarnings(checkup.results),
    tasks: findingsOf(checkup),
  };
}
