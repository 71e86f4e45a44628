import type { EngineClient } from '../inference/engine-client';
import type { ModelSource } from '../model/sources/source';
import type { ProbesClient } from '../probes/probes-client';
import type { QuestionHosts } from '../tasks/questions/download';
import type { Recipe } from '../training/recipe';
import type { TrainingClient } from '../training/training-client';
import type { Focus } from './lab/analyses';
import type { LabSource } from './lab/plan';
import type { LabSettings } from './lab/settings';
import type { Experiment } from './grid/schema';
import type { timeRequests } from './timing/speed';
import type { RunSpec } from './grid/spec';
import type { TrainedModel } from './training/report';
import type { TrainingPlan } from './training/plan';

export type ServedFolder = Extract<ModelSource, { kind: 'served' }>;

/** `settings.json`, beside the page. The command line writes its own. */
export interface HostSettings {
  hub: string;
  /** Mirrors for the question sets. */
  questionHosts?: QuestionHosts;
  /** The built-in model to open with. */
  builtIn?: string;
  folder?: ServedFolder;
  /** The folder's, if it was trained here. */
  recipe?: Recipe;
  adapter?: ServedFolder;
  /** A service worker keeps the page for use offline, and gives it the headers that threads need. */
  offline?: boolean;
  /** The page starts nothing by itself. */
  idle?: boolean;
}

export interface DriverStatus {
  line: string;
  error?: string;
  backend?: string;
  warnings?: string[];
  /** A line for each question that was not asked. */
  leftOut?: string[];
}

interface Driven<Settings> {
  /** As pressing the view's main button. Resolves when the work has ended, or could not start. */
  run(settings: Settings): Promise<void>;
  stop(): void;
  status(): DriverStatus;
}

/** `window.lengthwise`: how the command line and the measurements drive the page. */
export interface PageDriver extends Driven<Experiment> {
  run(experiment: Experiment, given?: Pick<RunSpec, 'shard' | 'itemSet'>): Promise<void>;
  /** The run file's text, if a run has started. */
  save(): Promise<string | undefined>;
  /** The same as a download, which has no limit on its size. False if no run has started. */
  download(withActivations: boolean): Promise<boolean>;
  training: Driven<TrainingPlan> & { models(): TrainedModel[] };
  lab: Driven<{ settings: LabSettings; sources: LabSource[] }> & { download(focus: Focus): Promise<boolean> };
  openEngine(): EngineClient;
  timeRequests: typeof timeRequests;
  openProbes(layers: number): ProbesClient;
  openTrainer(): TrainingClient;
}

declare global {
  interface Window {
    lengthwise: PageDriver;
  }
}
