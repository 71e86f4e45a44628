import * as z from 'zod';

// Each message completes a sentence that starts with the setting's name.

export const between = (low: number, high: number, orElse = '') =>
  z.int(`must be ${orElse}a whole number from ${low} to ${high}`).min(low).max(high);

export const numberBetween = (low: number, high: number) =>
  z.number(`must be a number from ${low} to ${high}`).min(low).max(high);

export const oneOf = <const T extends string | number>(values: readonly T[]) =>
  z.literal(values, `must be ${values.length > 1 ? 'one of ' : ''}${values.join(', ')}`);

export const wordOr = <const Word extends string>(word: Word, low: number, high: number) =>
  z.union(
    [z.literal(word), between(low, high, `"${word}" or `)],
    `must be "${word}" or a whole number from ${low} to ${high}`,
  );

export const onOrOff = z.boolean('must be true or false');

export const firstVersion = z.literal(1, 'must be 1; a later one needs a later Lengthwise');

/** Gives a setting the name that the user knows it by. */
export type NameOf = (setting: string) => string;

/** Throws one sentence on the first thing wrong. `whole` names the settings together, such as "A recipe". */
export function parseSettings<T>(schema: z.ZodType<T>, settings: unknown, whole: string, nameOf: NameOf): T {
  const parsed = schema.safeParse(settings);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (issue.code === 'unrecognized_keys') throw new Error(`${whole} has no setting "${issue.keys[0]}".`);
  if (issue.path.length === 0) throw new Error(`${whole} must be one JSON object of settings.`);
  throw new Error(`${nameOf(String(issue.path[0]))} ${issue.message}.`);
}
