import type * as z from 'zod';

/** The text files of a checkpoint that the engine reads. */
export const DOCUMENT_NAMES = [
  'config.json',
  'generation_config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'chat_template.jinja',
] as const;
export type DocumentName = (typeof DOCUMENT_NAMES)[number];
export type ModelDocuments = Partial<Record<DocumentName, string>>;

export function parseJson<T>(name: string, text: string, schema: z.ZodType<T>): T {
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (cause) {
    throw new Error(`Its ${name} is not valid JSON. Fetch the file again.`, { cause });
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Error(`Its ${name} has a bad ${issue.path.join('.') || 'layout'}: ${issue.message}.`);
}

/** An absent document reads as an empty one. */
export function parseDocument<T>(documents: ModelDocuments, name: DocumentName, schema: z.ZodType<T>): T {
  return parseJson(name, documents[name] ?? '{}', schema);
}
