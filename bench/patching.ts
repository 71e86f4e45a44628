import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import type { Variant } from '../src/inference/sweep';
import { patchPlan } from '../src/jobs/interventions/sweeps';
import { traced } from '../src/jobs/why/passages';
import { sum } from '../src/stats/series';
import { SMOKE } from './dispatch';
import { engineOn, hookedInPyTorch } from './edits';
import { benchModel } from './model';

/** They differ in their first word, so that no cell is skipped. */
const PROMPTS = ['Mary', 'John'].map(
  (name) => `${name} went to the shop after school and bought a red apple. The buyer was Mary`,
);
const BITS = 8;

async function timed<T>(work: () => Promise<T>): Promise<[T, number]> {
  const start = performance.now();
  return [await work(), (performance.now() - start) / 1000];
}

/** A layer × token map of patches as a sweep, beside one whole pass for each cell: ours, and PyTorch's with a hook. */
export async function benchPatching(args: string[]): Promise<void> {
  const options = { ...SMOKE, model: { type: 'string' }, stride: { type: 'string', default: '3' } } as const;
  const { smoke, model, stride } = parseArgs({ args, options }).values;
  const folder = await benchModel(model);
  const {
    engine,
    architecture: { layers, width },
    tokensOf,
  } = await engineOn(folder, BITS);
  const [original, changed] = (await Promise.all(PROMPTS.map(tokensOf))).map((tokens) => ({
    tokens,
    answerStart: tokens.length - 1,
  }));
  const rows = patchPlan(layers, changed, original).filter((_, layer) => layer % Number(stride) === 0);
  const variants = rows.flat().filter((variant) => variant !== undefined);

  const [swept, seconds] = await timed(async () => {
    await engine.beginSweep(changed, original);
    return engine.scoreVariants(variants);
  });
  const [looped, loopSeconds] = await timed(async () => {
    const positions = [...original.tokens.keys()];
    const [{ rows: streams }] = await traced({ engine }, [
      { tokens: original.tokens, tapped: { site: 'residual', positions } },
    ]);
    const scoreOf = async ({ donor = 0, ...edit }: Variant) => {
      const edits = [{ ...edit, shift: streams[donor].slice(edit.layer * width, (edit.layer + 1) * width) }];
      return sum(
        (await traced({ engine }, [{ tokens: changed.tokens, scored: [changed.answerStart], edits }]))[0]
          .logProbabilities,
      );
    };
    const scores = [];
    for (const variant of variants) scores.push(await scoreOf(variant));
    return scores;
  });
  engine.close();
  const difference = Math.max(...swept.map((score, place) => Math.abs(score - looped[place])));
  if (!(difference < 1e-3)) throw new Error(`The sweep differs from the loop by ${difference}.`);
  const cores = availableParallelism();
  const job = { ...changed, donor: original.tokens, cases: variants.map((variant) => [variant]) };
  const torchSeconds = smoke ? undefined : hookedInPyTorch(folder.path, job, cores).seconds;
  const rate = (own: number) => `${(variants.length / own).toFixed(1)} patches a second`;
  console.log(`${variants.length} patches: ${rows.length} layers × ${changed.tokens.length - 1} tokens`);
  console.log(`  A sweep, ${BITS} bits: ${rate(seconds)}\n  A loop of our passes: ${rate(loopSeconds)}`);
  if (torchSeconds) console.log(`  A hooked PyTorch loop, float32: ${rate(torchSeconds)}`);
  const figures = { seconds, loopSeconds, torchSeconds, difference, model: folder.name, cpu: cpus()[0].model, cores };
  console.log(JSON.stringify({ benchmark: 'patching', ratio: loopSeconds / seconds, ...figures }));
}
