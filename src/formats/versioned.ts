import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };

export const APP_VERSION = manifest.version;

/** A saved file's format, and the latest version that this build reads. */
interface Format {
  format: string;
  version: number;
}

/** How errors speak of a format's files. */
interface Wording {
  /** After "It is not". */
  kind: string;
  /** After "a version 3". */
  noun: string;
  /** Before "is damaged". */
  subject: string;
}

/** What a new file opens with. */
export function stampOf<Own extends Format>(format: Own) {
  return { ...format, appVersion: APP_VERSION, savedAt: new Date().toISOString() };
}

/** Tells a file of another kind, one from a later release and a damaged one apart. */
export function parseVersioned<Read>(json: unknown, latest: Format, schema: z.ZodType<Read>, wording: Wording): Read {
  const head = z.object({ format: z.literal(latest.format), version: z.int() }).safeParse(json).data;
  if (!head) throw new Error(`It is not ${wording.kind}.`);
  if (head.version > latest.version) {
    throw new Error(`It is a version ${head.version} ${wording.noun}, from a later Lengthwise. Update to open it.`);
  }
  return parseWhole(json, schema, wording);
}

export function parseWhole<Read>(json: unknown, schema: z.ZodType<Read>, wording: Wording): Read {
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Error(`${wording.subject} is damaged at ${issue.path.join('.')}: ${issue.message}.`);
}
