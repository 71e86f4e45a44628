import { addition } from './families/addition';
import { brackets } from './families/brackets';
import type { Exercise } from './families/exercises';
import { familyTask } from './families/family-task';
import { keyLookup } from './families/key-lookup';
import { parity } from './families/parity';
import { sequence } from './families/sequence';
import { variableChain } from './families/variable-chain';
import type { GridTask } from './grid-task';
import type { PremiseItem } from './premise-selection/generator';
import { premiseSelection } from './premise-selection/task';

export const FAMILIES = {
  'variable-chain': variableChain,
  parity,
  addition,
  sequence,
  brackets,
  'key-lookup': keyLookup,
};
export type FamilyName = keyof typeof FAMILIES;
export const FAMILY_NAMES = Object.keys(FAMILIES) as FamilyName[];

export type TaskName = 'premise-selection' | FamilyName;
export type AnyItem = PremiseItem | Exercise;

export const TASKS = {
  'premise-selection': premiseSelection,
  ...Object.fromEntries(FAMILY_NAMES.map((name) => [name, familyTask(FAMILIES[name])])),
} as Record<TaskName, GridTask<AnyItem>>;
export const TASK_NAMES = Object.keys(TASKS) as TaskName[];
/** The paper's own. Its tables and item files are of this task. */
export const [DEFAULT_TASK] = TASK_NAMES;
