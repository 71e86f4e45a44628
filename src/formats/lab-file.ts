import * as z from 'zod';
import type { ModelInfo } from '../inference/engine';
import type { LayerScores } from '../probes/curve';
import { SITES, type TokenPosition } from '../probes/lab/places';
import type { Transfer } from '../probes/transfer';
import type { Standing } from '../probes/verdict';
import { parseVersioned } from './versioned';
import type { labAccuracy } from '../runs/lab/accuracy';
import type { Focus } from '../runs/lab/analyses';
import type { LabResult } from '../runs/lab/examination';
import type { Flagged } from '../runs/lab/lab-run';
import type { PlannedSet } from '../runs/lab/items';
import type { LabSettings } from '../runs/lab/settings';

export const LAB_FORMAT = { format: 'lengthwise-lab', version: 1 } as const;

const anchored = z.object({ n: z.int().nonnegative(), correct: z.int().nonnegative(), shift: z.number() });
const panelSchema = z.object({
  model: z.string(),
  site: z.enum(SITES),
  layers: z.int().positive(),
  sets: z.array(
    z.object({
      name: z.string(),
      n: z.int(),
      points: z.array(z.object({ layer: z.int(), auc: z.number(), question: anchored, answer: anchored })),
      missing: z.string().optional(),
    }),
  ),
});

/** One model's pathways, for each set. */
export type PathwayPanel = z.infer<typeof panelSchema>;

/** docs/formats.md describes it. */
export interface LabFile extends Readonly<typeof LAB_FORMAT> {
  appVersion: string;
  savedAt: string;
  scorer: number;
  settings: LabSettings;
  model: ModelInfo;
  complete: boolean;
  seconds: number;
  activationBytes: number;
  sets: (PlannedSet & ReturnType<typeof labAccuracy>)[];
  focus: Focus;
  map: (LayerScores & { position: TokenPosition; verdict?: Standing })[];
  transfer: Transfer;
  pathways: PathwayPanel;
  flagged: Flagged[];
  results: LabResult[];
}

/** A saved lab file's pathways, to set beside another model's. */
export function savedPanel(text: string): PathwayPanel {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new Error('It is not JSON, or it is cut short.', { cause });
  }
  const wording = { kind: 'a file that the lab saved', noun: 'lab file', subject: 'It' };
  return parseVersioned(json, LAB_FORMAT, z.object({ pathways: panelSchema }), wording).pathways;
}
