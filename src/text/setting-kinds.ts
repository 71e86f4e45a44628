// What a setting's schema says about how it is entered.
import * as z from 'zod';

export type SettingKind =
  | { kind: 'switch' }
  | { kind: 'choice'; values: (string | number)[] }
  /** `word` is what may stand in place of the number. */
  | { kind: 'number'; min: number; max: number; isWhole: boolean; word?: string }
  | { kind: 'text' };

export function kindOfSetting(schema: z.core.$ZodType): SettingKind {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return kindOfSetting(schema.unwrap());
  if (schema instanceof z.ZodPipe) return kindOfSetting(schema.in);
  if (schema instanceof z.ZodBoolean) return { kind: 'switch' };
  if (schema instanceof z.ZodLiteral) return { kind: 'choice', values: [...schema.values] as (string | number)[] };
  if (schema instanceof z.ZodNumber)
    return {
      kind: 'number',
      min: schema.minValue ?? -Infinity,
      max: schema.maxValue ?? Infinity,
      isWhole: schema.format !== null,
    };
  if (schema instanceof z.ZodUnion) {
    const [word, number] = schema.options.map(kindOfSetting);
    if (word.kind === 'choice' && number.kind === 'number') return { ...number, word: String(word.values[0]) };
  }
  return { kind: 'text' };
}
