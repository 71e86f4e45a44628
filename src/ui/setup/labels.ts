import { experimentSchema } from '../../experiments/experiment';
import { labelIn, labelsOf } from '../../text/settings';

/** An experiment's settings, for the fields that show them. */
export const SETTINGS = experimentSchema.shape;
export const LABELS = labelsOf(SETTINGS);
export const settingLabel = labelIn(SETTINGS);
