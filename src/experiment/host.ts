import type { EngineClient } from '../engine/engine-client';
import type { ModelRequest, ModelSource } from '../engine/engine';
import type { Experiment } from './schema';

/** `settings.json`, beside the page. The command line writes its own. */
export interface HostSettings {
  hub: string;
  folder?: Extract<ModelSource, { kind: 'served' }>;
}

/** `window.lengthwise`: how the command line and the measurements drive the page. */
export interface PageDriver {
  /** As pressing Run. Resolves when the run has ended, or could not start. */
  run(experiment: Experiment): Promise<void>;
  stop(): void;
  status(): { line: string; error?: string; backend?: string };
  /** The run file's text, if a run has started. */
  save(): Promise<string | undefined>;
  openEngine(request: ModelRequest): EngineClient;
}

declare global {
  interface Window {
    lengthwise: PageDriver;
  }
}
