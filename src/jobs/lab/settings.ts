import * as z from 'zod';
import { SITES } from '../../probes/places';
import { MAX_PER_SET } from '../../tasks/questions/question-set';
import { ANSWER_CUE } from '../../tasks/questions/question-task';
import { LAYOUTS } from '../../tasks/task';
import { between, oneOf, parseSettings, setting, type NameOf } from '../../text/settings';
import { experimentSchema } from '../../experiments/experiment';

export const LAB_LIMITS = { perSet: MAX_PER_SET, items: 10_000, sets: 24, maxTokens: 256 };

const { model, adapter, bits, backend, seed, instructions } = experimentSchema.shape;

/** With the sets, everything that decides a lab run's results. The last four apply to question sets alone. */
export const labSettingsSchema = z.strictObject({
  model,
  adapter,
  bits,
  backend,
  seed,
  perSet: setting(between(1, LAB_LIMITS.perSet), { label: 'Questions per set' }),
  sites: setting(z.array(oneOf(SITES), `must list one or more of ${SITES.join(', ')}`).min(1), {
    label: 'Sites to keep',
    hint: 'Any probe on a kept site needs no new run.',
    help: `Of ${SITES.join(', ')}.`,
    syntax: 'words',
  }),
  layout: setting(oneOf(LAYOUTS), {
    label: 'Layout',
    hint: 'Task families keep their own prompts.',
    captions: { published: 'Plain text', chat: 'Chat' },
  }),
  instructions,
  maxTokens: setting(between(1, LAB_LIMITS.maxTokens), {
    label: 'Token limit',
    hint: 'An answer also ends with its first line.',
  }),
  answerMode: setting(oneOf(['free', 'choice']).optional(), {
    label: 'Answers',
    hint: 'Choice takes the likeliest of a question’s options or labels. Other questions stay free.',
    captions: { free: 'Free', choice: 'Choice' },
  }),
});
export type LabSettings = z.infer<typeof labSettingsSchema>;

export const LAB_DEFAULTS = {
  seed: 1,
  perSet: 100,
  sites: [...SITES],
  layout: 'published',
  // Examples keep a small model's answers short, and all questions share them in the cache.
  instructions: [
    `Question: Who painted the Mona Lisa?\n${ANSWER_CUE} Leonardo da Vinci`,
    `Question: How many legs do three cats have?\n${ANSWER_CUE} 12`,
  ].join('\n\n'),
  maxTokens: 16,
  answerMode: 'free',
} satisfies Partial<LabSettings>;

/** A tiny model has one set, and answers fast. */
export const TINY_PER_SET = 600;

export function parseLabSettings(settings: unknown, nameOf: NameOf): LabSettings {
  const parsed = parseSettings(labSettingsSchema, settings, 'A lab run', nameOf);
  return { ...parsed, sites: SITES.filter((site) => parsed.sites.includes(site)) };
}
