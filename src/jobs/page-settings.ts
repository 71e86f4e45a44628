import type { findAdapter } from '../compute/gpu/adapter';
import type { EngineName } from '../inference/backends/backend';
import type { Engine } from '../inference/engine';
import type { TrainingEngine } from '../training/training-engine';
import type { ModelSource } from '../model/sources/source';
import type { QuestionHosts } from '../tasks/questions/download';
import type { Recipe } from '../training/recipe';
import type { Link } from '../workers/link';
import type { Experiment } from '../experiments/experiment';
import type { OpenProbes } from './run';
import type { timeRequests } from './timing/speed';
import type { Tuning } from '../experiments/tuning';

export type ServedFolder = Extract<ModelSource, { kind: 'served' }>;

/** `settings.json`, beside the page. The command line writes its own. */
export interface PageSettings {
  hub: string;
  /** Mirrors for the question sets. */
  questionHosts?: QuestionHosts;
  /** The built-in model to open with. */
  builtIn?: string;
  folder?: ServedFolder;
  /** The folder's, if it was trained here. */
  recipe?: Recipe;
  adapter?: ServedFolder;
  /** The adapter's, if it was tuned here. */
  tuning?: Tuning;
  /** A service worker keeps the page for use offline, and gives it the headers that threads need. */
  offline?: boolean;
  /** The page starts nothing by itself. */
  idle?: boolean;
}

/** `window.lengthwise`: the page's workers, for the command line and the measurements, and its Run view, for tests. */
export interface PageHandle {
  openEngine: { (): Link<TrainingEngine>; (name: EngineName): Link<Engine> };
  openProbes: OpenProbes;
  findAdapter: typeof findAdapter;
  timeRequests: typeof timeRequests;
  /** Resolves when the run has ended, or could not start. */
  run(experiment: Experiment): Promise<void>;
  /** The file of the run on show. */
  save(): Promise<string | undefined>;
}

declare global {
  interface Window {
    lengthwise: PageHandle;
  }
}
