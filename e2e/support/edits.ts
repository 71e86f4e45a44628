import type { NativeEngine } from '../../src/inference/native-engine';
import type { Passage, Variant } from '../../src/inference/sweep';
import type { Architecture } from '../../src/model/architecture';
import { seededRandom } from '../../src/stats/random';
import { integers } from '../../src/stats/series';
import type { Link } from '../../src/workers/link';

export type EditJob = Passage & { donor: number[]; cases: Variant[][] };
export type Shape = Pick<Architecture, 'layers' | 'heads' | 'headWidth' | 'width'>;

export const EDITED_FAMILIES = ['qwen2', 'llama', 'qwen3'];
const ANSWER_TOKENS = 3;

/** No edit; then each kind alone; and last, several at once. */
export function editJob(
  { layers, heads, headWidth, width }: Shape,
  tokens = integers(1, 20).map((at) => (at * 37) % 400),
): EditJob {
  const [random, answerStart] = [seededRandom('edits'), tokens.length - ANSWER_TOKENS];
  const drawn = (count: number) => Float32Array.from({ length: count }, () => random.float() - 0.5);
  const alone: Omit<Variant, 'name'>[] = [
    { site: 'heads', layer: 1, head: heads, clears: true },
    { site: 'heads', layer: layers, head: 1, clears: true, shift: drawn(headWidth) },
    { site: 'mlp', layer: 2, clears: true },
    { site: 'mlp', layer: 1, clears: true, shift: drawn(width) },
    { site: 'residual', layer: 1, clears: false, shift: drawn(width), from: answerStart - 1 },
    { site: 'residual', layer: 0, clears: true, from: 5, to: 5, donor: 5 },
    { site: 'residual', layer: 1, clears: true, from: answerStart - 1, to: answerStart - 1, donor: answerStart - 1 },
    { site: 'residual', layer: layers, clears: true, from: answerStart, to: answerStart, donor: answerStart },
  ];
  const named = alone.map((edit, place) => ({ ...edit, name: String(place) }));
  const donor = tokens.with(5, tokens[2]).with(answerStart - 2, tokens[3]);
  return { tokens, answerStart, donor, cases: [[], ...named.map((edit) => [edit]), named.slice(0, 5)] };
}

/** Every case's score from passes that share one step, and the single edits' from a sweep. It also runs in a page. */
export async function editedScores(engine: Link<NativeEngine>, { tokens, answerStart, donor, cases }: EditJob) {
  const [unedited] = await engine.beginSweep({ tokens, answerStart }, { tokens: donor, answerStart });
  const swept = [unedited, ...(await engine.scoreVariants(cases.filter(({ length }) => length === 1).flat()))];
  await engine.reset();
  const scored = [...tokens.keys()].slice(answerStart);
  let inspections = cases.flatMap((edits, place) =>
    edits.some((own) => 'donor' in own) ? [] : [{ id: String(place), tokens, scored, edits }],
  );
  const passed: Record<string, number> = {};
  for (const { length } = inspections; Object.keys(passed).length < length; inspections = [])
    for (const { id, logProbabilities } of (await engine.step([], inspections)).traces)
      passed[id] = logProbabilities.reduce((a, b) => a + b);
  return { swept, passed };
}

/** The worst difference from PyTorch's scores, and the least that an edit changes them. */
export function editErrors({ swept, passed }: Awaited<ReturnType<typeof editedScores>>, scores: number[]) {
  const found = [...swept.entries(), ...Object.entries(passed)];
  return {
    error: Math.max(...found.map(([place, score]) => Math.abs(score - scores[Number(place)]))),
    leastEffect: Math.min(...scores.slice(1).map((score) => Math.abs(score - scores[0]))),
  };
}
