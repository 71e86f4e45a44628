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

/** What the form and the command line say of a setting. Its schema gives the rest: the kind of field, and its limits. */
export interface About {
  label: string;
  /** A sentence under the field, and in `--help`. */
  hint?: string;
  /** For `--help` alone. */
  help?: string;
  /** What the form calls each value. */
  captions?: Record<string, string>;
  /** How its flag's value is written, where that is no single word or number. */
  syntax?: 'list' | 'range' | 'words' | 'heads' | 'file' | 'task';
  /** Other words that its flag takes for a value. */
  aliases?: Record<string, string>;
  /** The part of the form that lists it. Without one, a component places it by hand. */
  group?: 'items' | 'optimiser' | 'adapter';
  /** It is set in files and in the page alone. */
  hasNoFlag?: true;
}

const declared = z.registry<About>();

/** Declares a setting. Its flag, help, label and plain form field all follow from this. */
export function setting<Schema extends z.ZodType>(schema: Schema, about: About): Schema {
  // Settings may share a schema.
  const copy = schema.clone();
  declared.add(copy, about);
  return copy;
}

export type Shape = Record<string, z.ZodType>;

export const aboutSetting = (schema: z.ZodType): About | undefined => declared.get(schema);

export function labelsOf<Settings extends Shape>(shape: Settings): Record<keyof Settings, string> {
  const labels = Object.entries(shape).map(([name, schema]) => [name, aboutSetting(schema)?.label ?? name]);
  return Object.fromEntries(labels) as Record<keyof Settings, string>;
}

/** For errors in a form. */
export function labelIn(shape: Shape): NameOf {
  const labels: Partial<Record<string, string>> = labelsOf(shape);
  return (name) => labels[name] ?? name;
}
