import { proxy } from 'comlink';
import { WorkerLink } from '../workers/worker-link';
import type { Effort, Tuning } from './decoder';
import type { Inspection } from './inspector';
import type { Completion, DecodeRequest } from './request';
import type { Encoded, Engine, Examined, LoadPlan, ModelInfo, ModelRequest, Refusal } from './engine';

/** The page's side of one model in its own worker. */
export class EngineClient {
  private readonly link = new WorkerLink<Engine>(
    new Worker(new URL('./engine.worker.ts', import.meta.url), { type: 'module' }),
    'engine',
  );

  prepare(request: ModelRequest): Promise<LoadPlan> {
    return this.link.call((engine) => engine.prepare(request));
  }

  refusal(): Promise<Refusal | undefined> {
    return this.link.call((engine) => engine.refusal());
  }

  speed(request: Parameters<Engine['speed']>[0]): Promise<number | undefined> {
    return this.link.call((engine) => engine.speed(request));
  }

  load(onProgress: (bytes: number) => void): Promise<ModelInfo> {
    return this.link.call((engine) => engine.load(proxy(onProgress)));
  }

  reset(tuning?: Tuning): Promise<void> {
    return this.link.call((engine) => engine.reset(tuning));
  }

  effort(): Promise<Effort> {
    return this.link.call((engine) => engine.effort());
  }

  step(requests: DecodeRequest[]): Promise<Completion[]> {
    return this.link.call((engine) => engine.step(requests));
  }

  examine(requests: DecodeRequest[], inspections: Inspection[]): Promise<Examined> {
    return this.link.call((engine) => engine.examine(requests, inspections));
  }

  encode(items: Parameters<Engine['encode']>[0]): Promise<Encoded[]> {
    return this.link.call((engine) => engine.encode(items));
  }

  /** Stops at once whatever is under way, a download included, and frees the model. */
  close(): void {
    this.link.close();
  }
}
