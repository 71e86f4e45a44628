import * as z from 'zod';
import { specOf } from '../../jobs/grid/grid-run';
import { byOrder, scoredAnswer, type Result } from '../../experiments/results';
import { totalOf } from '../../experiments/schedule';
import { parseExperiment, type Experiment } from '../../experiments/experiment';
import { argMax } from '../../stats/series';
import { TASKS } from '../../tasks/registry';
import { SCORER_VERSION } from '../../tasks/scoring/stated';
import { messageOf } from '../../text/errors';
import { tryJson, type JsonRecord } from '../../text/records';
import { counted } from '../../text/units';
import { UNNAMED_MODEL } from '../parts';
import { parseRunFile, runFileStamp, type RunFile } from '../run-file';

export const DOCUMENT_VERSION = 1;

const sampleSchema = z.object({
  doc: z.object({
    version: z.int(),
    order: z.int(),
    item: z.string(),
    experiment: z.string(),
    published: z.boolean().optional(),
  }),
  arguments: z.object({ gen_args_0: z.object({ arg_0: z.string() }) }),
  /** A text, or for each candidate its log-likelihood and whether it was the greedy one. */
  filtered_resps: z.array(z.union([z.string(), z.tuple([z.coerce.number(), z.unknown()])])).min(1),
  exact_match: z.number().optional(),
  acc: z.number().optional(),
});

export function isLoggedSample(value: unknown): boolean {
  return z.object({ doc_id: z.number(), doc: z.object({}) }).safeParse(value).success;
}

/** The model that a `results_….json` of lm-eval names. Undefined for any other text. */
export function modelInResults(text: string): string | undefined {
  return z.object({ results: z.object({}), model_name: z.string() }).safeParse(tryJson(text)).data?.model_name;
}

function resultOf(sample: z.infer<typeof sampleSchema>, experiment: Experiment): Result {
  const { doc, filtered_resps: responses } = sample;
  const task = TASKS[experiment.task];
  const item = task.itemSchema.safeParse(tryJson(doc.item)).data;
  if (!item) throw new Error('Its item is damaged.');
  const prompt = sample.arguments.gen_args_0.arg_0;
  const { text, replyOpening = '' } = task.prompt(item, experiment);
  const isOurs = replyOpening ? prompt.includes(text) && prompt.endsWith(replyOpening) : prompt === text;
  if (!isOurs) throw new Error('Its prompt is not the exported one. Run lm-eval with no flags that change prompts.');
  const answer = { prompt, cutOff: false };
  if (typeof responses[0] === 'string')
    return scoredAnswer({ ...item, order: doc.order }, { ...answer, response: responses[0].trim() }, experiment);
  const best = argMax(responses.map((response) => Number(response[0])));
  const response = task.candidates(item, experiment.choices).at(best) ?? '';
  return scoredAnswer({ ...item, order: doc.order }, { ...answer, response }, experiment);
}

/** What `lm-eval --log_samples` wrote for an exported task, scored afresh. */
export function readLoggedSamples(records: JsonRecord[], model = UNNAMED_MODEL): RunFile {
  let first: { text: string; experiment: Experiment; isPublished: boolean } | undefined;
  let disagreements = 0;
  const results = records.map(({ where, value }) => {
    try {
      const sample = sampleSchema.safeParse(value).data;
      if (!sample) throw new Error('It is not a sample of a task that Lengthwise exported.');
      const { version, experiment: text, published = false } = sample.doc;
      if (version > DOCUMENT_VERSION) throw new Error('Its task is from a later Lengthwise. Update to open it.');
      first ??= { text, experiment: parseExperiment(tryJson(text)), isPublished: published };
      if (text !== first.text) throw new Error('It is of another experiment than the lines before it.');
      const result = resultOf(sample, first.experiment);
      if ((sample.exact_match ?? sample.acc) !== Number(result.correct)) disagreements++;
      return result;
    } catch (cause) {
      throw new Error(`${where}: ${messageOf(cause)}`, { cause });
    }
  });
  if (!first) throw new Error('It is empty.');
  const experiment = { ...first.experiment, model, adapter: '' };
  const reason =
    disagreements === 0
      ? 'Its answers were scored again here, and every score agrees with the log’s.'
      : `Its answers were scored again here, and the log differs on ${counted(disagreements, 'item')}.`;
  const file = {
    ...runFileStamp(),
    scorer: SCORER_VERSION,
    experiment,
    itemSet: experiment.itemSet
      ? { name: experiment.itemSet, isPublished: first.isPublished, items: results }
      : undefined,
    model: { name: model, backend: { name: 'lm-eval', device: 'imported', reason } },
    complete: false,
    seconds: 0,
    results: results.sort(byOrder),
    curves: [],
    disagreements,
  };
  const checked = parseRunFile(file);
  return { ...checked, complete: results.length === totalOf(specOf(checked)) };
}
