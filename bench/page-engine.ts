import type { Page } from 'playwright-core';
import type { Bits } from '../src/compute/matrix';
import type { Effort, DecodeOptions } from '../src/inference/decoder';
import type { ModelRequest } from '../src/inference/engine';
import type { NativeEngine } from '../src/inference/native-engine';
import type { DecodeRequest } from '../src/inference/request';
import type { ModelSource } from '../src/model/sources/source';
import { decodeRequest } from '../src/experiments/requests';
import { firstItems } from '../src/experiments/schedule';
import type { Experiment } from '../src/experiments/experiment';
import type { Timing } from '../src/jobs/timing/speed';
import { TASKS } from '../src/tasks/registry';
import type { Recipe } from '../src/training/recipe';
import type { TuningRecipe } from '../src/training/tuning';
import type { Link } from '../src/workers/link';

/** The page holds its engine between calls. */
declare const window: Window & { engine: Link<NativeEngine> };

export function loadOurs(page: Page, request: ModelRequest) {
  return page.evaluate(async (model) => {
    window.engine = window.lengthwise.openEngine();
    await window.engine.prepare(model);
    return window.engine.load(() => undefined);
  }, request);
}

export interface OurAnswers {
  timing: Timing;
  effort: Effort;
  answers: { prompt: string; promptTokens: number; text: string; tokens: number[]; logProbabilities: number[] }[];
}

/** Requests for exactly as many tokens as each item's gold answer has. */
export async function goldLengthRequests(page: Page, experiment: Experiment, count: number): Promise<DecodeRequest[]> {
  const requests = (await firstItems(experiment, count)).map((item) => ({
    ...decodeRequest(item, experiment),
    gold: TASKS[experiment.task].gold(item),
  }));
  const spelled = await page.evaluate(
    (given) => Promise.all(given.map((request) => window.engine.spell(request))),
    requests,
  );
  return requests.map((request, index) => ({
    ...request,
    gold: undefined,
    stops: [],
    ignoresEnd: true,
    maxTokens: spelled[index].gold.tokens.length,
  }));
}

/** The answers come in the requests' order. */
export function answerOurs(page: Page, requests: DecodeRequest[], decoding?: DecodeOptions): Promise<OurAnswers> {
  return page.evaluate(
    async ({ requests, decoding }) => {
      const { timing, completions } = await window.lengthwise.timeRequests(window.engine, requests, { decoding });
      const answers = requests.flatMap(({ id }) => completions.filter((completion) => completion.id === id));
      const effort = await window.engine.effort();
      return { timing, effort, answers: answers.map((answer) => ({ ...answer, activations: undefined })) };
    },
    { requests, decoding },
  );
}

interface TrainingJob {
  recipe: Recipe | TuningRecipe;
  bits: Bits;
  warmUp: number;
  steps: number;
}

/** The seconds of the steps after the warm-up, in the page's own engine worker, on WASM. */
export function timeTraining(page: Page, source: ModelSource, job: TrainingJob) {
  return page.evaluate(
    async ({ source, recipe, bits, warmUp, steps }) => {
      const engine = window.lengthwise.openEngine();
      const trains = 'rank' in recipe ? recipe : 'all';
      const { backend } = await engine.prepare({ source, bits, backend: 'wasm', trains, isTrainedHere: true });
      await engine.load(() => undefined);
      const parameters = await engine.beginTraining(recipe);
      await engine.advance(warmUp, Infinity);
      const start = performance.now();
      const losses = await engine.advance(warmUp + steps, Infinity);
      const seconds = (performance.now() - start) / 1000;
      engine.close();
      return { seconds, losses, parameters, device: backend.device };
    },
    { source, ...job },
  );
}
