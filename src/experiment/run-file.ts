import * as z from 'zod';
import { BIT_WIDTHS } from '../engine/model/matrix';
import { POSITIONS, TARGETS } from '../probes/curve';
import { SURFACE_RULE_NAMES } from '../tasks/premise-selection/baselines';
import { ERROR_LABELS } from '../tasks/premise-selection/score';
import { experimentSchema } from './schema';

export const RUN_FORMAT = { format: 'lengthwise-run', version: 1 } as const;

const texts = z.array(z.string());
const confidence = z.object({ mean: z.number(), min: z.number() });
const problem = z.object({ type: z.int(), length: z.int(), hypothesis: z.string(), premises: texts });
const result = problem.extend({
  id: z.string(),
  base: z.string(),
  knowledgeBase: texts,
  study: z.array(problem).optional(),
  prompt: z.string(),
  promptTokens: z.int(),
  response: z.string(),
  cutOff: z.boolean(),
  correct: z.boolean(),
  errors: z.array(z.enum(ERROR_LABELS)),
  precision: z.number(),
  recall: z.number(),
  f1: z.number(),
  confidence,
  chance: z.number().optional(),
  solvingRules: z.array(z.enum(SURFACE_RULE_NAMES)),
});
const curve = z.object({
  target: z.enum(TARGETS),
  position: z.enum(POSITIONS),
  metric: z.enum(['auc', 'accuracy', 'r2']),
  n: z.int(),
  points: z.array(
    z.object({ layer: z.int(), score: z.number(), low: z.number(), high: z.number(), control: z.number() }),
  ),
  missing: z.string().optional(),
  chance: z.number().optional(),
  surface: z.number().optional(),
  confidence: confidence.optional(),
});
const runFileSchema = z.object({
  format: z.literal(RUN_FORMAT.format),
  version: z.literal(RUN_FORMAT.version),
  appVersion: z.string(),
  savedAt: z.string(),
  experiment: experimentSchema,
  model: z.object({
    name: z.string(),
    revision: z.string().optional(),
    bits: z.literal(BIT_WIDTHS),
    layers: z.int(),
    width: z.int(),
    backend: z.object({ name: z.enum(['webgpu', 'wasm']), device: z.string(), reason: z.string() }),
  }),
  /** False where the run was stopped, failed, or saved while under way. */
  complete: z.boolean(),
  seconds: z.number(),
  results: z.array(result),
  curves: z.array(curve),
});
export type RunFile = z.infer<typeof runFileSchema>;

export function parseRunFile(json: unknown): RunFile {
  const head = z.object({ format: z.literal(RUN_FORMAT.format), version: z.int() }).safeParse(json).data;
  if (!head) throw new Error('It is not a Lengthwise run.');
  if (head.version > RUN_FORMAT.version) {
    throw new Error(`It is a version ${head.version} run, from a later Lengthwise. Update to open it.`);
  }
  const parsed = runFileSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Error(`The run is damaged at ${issue.path.join('.')}: ${issue.message}.`);
}
