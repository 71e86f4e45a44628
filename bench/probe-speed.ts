import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { TARGETS, type Curve, type Observation, type Target } from '../src/probes/curve';
import { seededRandom } from '../src/stats/random';
import { integers, sum } from '../src/stats/series';
import { SMOKE } from './dispatch';
import { withApp } from './page';
import { runReference, scikitProblem, scratchFile } from './python';

const [ITEMS, WIDTH, FACTORS, TYPES] = [2000, 896, 96, 7];
/** The embedding and Qwen2.5-0.5B's 24 blocks, in rounds that the two sides take in turn. */
const [ROUNDS, LAYERS_IN_ROUND] = [5, 5];

interface Scikit {
  scikitLearn: string;
  curves: Record<Target, { scores: number[]; seconds: number }>;
}

/** Seeded, and shaped like a residual stream: a few strong shared factors, some of which carry the labels, and noise. */
function observationsOf(round: number, count: number): Observation[] {
  const random = seededRandom('probe benchmark', round);
  const noise = () => 2 * (random.float() + random.float() + random.float() - 1.5);
  const directions = integers(1, FACTORS).map((rank) =>
    Float32Array.from({ length: WIDTH }, () => (2 * noise()) / rank ** 0.75),
  );
  return integers(0, count - 1).map((item) => {
    const [type, length] = [random.int(1, TYPES), random.int(0, 9)];
    const labels = { correctness: Number(random.float() > 0.2 + 0.06 * length), type, length };
    const signals = [
      ...new Array<number>(10).fill(0),
      2 * labels.correctness,
      length / 2,
      ...integers(1, TYPES).map((other) => 3 * Number(type === other)),
    ];
    const answer = Float32Array.from({ length: LAYERS_IN_ROUND * WIDTH }, () => noise() / 2);
    for (let layer = 0; layer < LAYERS_IN_ROUND; layer++) {
      directions.forEach((direction, rank) => {
        const amount = noise() + ((signals.at(rank) ?? 0) * layer) / LAYERS_IN_ROUND;
        for (let j = 0; j < WIDTH; j++) answer[layer * WIDTH + j] += amount * direction[j];
      });
    }
    const confidence = { mean: noise(), min: noise() };
    return {
      order: item,
      group: `g${item >> 2}`,
      labels,
      promptTokens: 40 + length,
      form: 'A',
      confidence,
      activations: { prompt: answer, answer },
    };
  });
}

/** Every layer's probe and control on five folds, in the page's probe worker and in scikit-learn on one thread. */
export async function benchProbes(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { rounds: { type: 'string', default: String(ROUNDS) }, ...SMOKE } });
  const [count, roundCount] = values.smoke ? [200, 1] : [ITEMS, Number(values.rounds)];
  const layers = LAYERS_IN_ROUND - 1;
  const rounds = await withApp(async (page) => {
    const measured = [];
    for (const round of integers(1, roundCount)) {
      const observations = observationsOf(round, count);
      const [problem, activations] = scikitProblem(observations, layers, 'answer');
      // The page's policy lets it fetch from its own origin alone.
      const url = new URL(`activations-${round}`, page.url()).href;
      await page.route(url, (route) => route.fulfill({ path: activations }));
      const ours = await page.evaluate(
        async ({ url, items, layers, targets }) => {
          const all = new Float32Array(await (await fetch(url)).arrayBuffer());
          const size = all.length / items.length;
          const probes = window.lengthwise.openProbes();
          const samples = items.map((item, index) => ({ ...item, index }));
          await probes.add(
            { layers, width: size / (layers + 1) },
            samples.map(({ index }) => [index, { answer: { residual: all.slice(index * size, (index + 1) * size) } }]),
          );
          const fitted: { curve: Curve; seconds: number }[] = [];
          for (const target of targets) {
            const start = performance.now();
            const scores = await probes.curve(samples, { site: 'residual', position: 'answer' }, target);
            fitted.push({
              curve: { target, position: 'answer', ...scores },
              seconds: (performance.now() - start) / 1000,
            });
          }
          probes.close();
          return fitted;
        },
        {
          url,
          items: observations.map((item) => ({ ...item, activations: undefined })),
          layers,
          targets: TARGETS,
        },
      );
      if (values.smoke) {
        console.log(JSON.stringify({ benchmark: 'probes', ours }));
        return undefined;
      }
      runReference('probes.py', problem, activations, scratchFile('curves.json'), '--timed');
      measured.push({ ours, scikit: JSON.parse(readFileSync(scratchFile('curves.json'), 'utf8')) as Scikit });
    }
    return measured;
  });

  if (!rounds) return;

  const rows = TARGETS.map((target, index) => {
    const seconds = sum(rounds.map(({ ours }) => ours[index].seconds));
    const scikitSeconds = sum(rounds.map(({ scikit }) => scikit.curves[target].seconds));
    const differences = rounds.flatMap(({ ours, scikit }) =>
      ours[index].curve.points.map(({ layer, score }) => Math.abs(score - scikit.curves[target].scores[layer])),
    );
    return {
      target,
      seconds,
      scikitSeconds,
      ratio: scikitSeconds / seconds,
      largestDifference: Math.max(...differences),
    };
  });
  console.log(`${ITEMS} items, ${WIDTH} dimensions, ${rounds.length * LAYERS_IN_ROUND} layers`);
  console.table(rows);
  if (!rows.every(({ largestDifference }) => largestDifference <= 0.01)) process.exitCode = 1;
  const { scikitLearn } = rounds[0].scikit;
  console.log(
    JSON.stringify({ benchmark: 'probes', ratio: rows[0].ratio, cpu: cpus()[0].model, scikitLearn, workloads: rows }),
  );
}
