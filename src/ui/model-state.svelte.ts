import type { BackendInfo } from '../engine/backend';
import type { LoadPlan, ModelInfo, ModelRequest, ModelSource } from '../engine/engine';
import { EngineClient } from '../engine/engine-client';
import { listCached, type CacheEntry } from '../engine/sources/cache-index';
import { listedModel } from '../experiment/models';
import { messageOf } from '../text/errors';

export type LoadPhase =
  | { name: 'checking' }
  | { name: 'confirming'; plan: LoadPlan; accept: () => void }
  | { name: 'reading'; plan: LoadPlan; bytes: number; seconds: number }
  | { name: 'building' };

export interface ReadyModel {
  engine: EngineClient;
  info: ModelInfo;
}

/** The one model that the page holds, and its way there. */
export class ModelState {
  /** Undefined unless a load is under way. */
  phase = $state.raw<LoadPhase>();
  backend = $state.raw<BackendInfo>();
  ready = $state.raw<ReadyModel>();
  cached = $state.raw<CacheEntry[]>([]);
  private engine: EngineClient | undefined;
  private decline: (() => void) | undefined;

  constructor() {
    void this.refreshCached();
  }

  /** The model, loaded unless it already is. Undefined if the load is cancelled. */
  async obtain(request: ModelRequest): Promise<ReadyModel | undefined> {
    if (this.ready && isSameRequest(this.ready.engine.request, request)) return this.ready;
    this.release();
    const engine = (this.engine = new EngineClient(request));
    try {
      this.phase = { name: 'checking' };
      const plan = await engine.prepare();
      this.backend = plan.backend;
      // A listed model's size already stands beside the Run button.
      if (plan.from === 'hub' && !listedModel(request.source.name)) await this.confirm(plan);

      const start = performance.now();
      const showProgress = (bytes: number) => {
        if (this.engine !== engine || this.ready) return;
        const seconds = (performance.now() - start) / 1000;
        this.phase = bytes === Infinity ? { name: 'building' } : { name: 'reading', plan, bytes, seconds };
      };
      showProgress(0);
      this.ready = { engine, info: await engine.load(showProgress) };
      this.phase = undefined;
      return this.ready;
    } catch (cause) {
      if (this.engine !== engine) return undefined;
      this.release();
      throw new Error(`Cannot load ${request.source.name}: ${messageOf(cause)}`, {
        cause,
      });
    } finally {
      void this.refreshCached();
    }
  }

  /** Cancels a load, or frees the loaded model. */
  release(): void {
    void this.engine?.close();
    this.decline?.();
    this.engine = this.ready = this.phase = this.backend = undefined;
  }

  private confirm(plan: LoadPlan): Promise<void> {
    return new Promise((accept, reject) => {
      this.decline = () => reject(new Error('The download was declined.'));
      this.phase = { name: 'confirming', plan, accept };
    });
  }

  private async refreshCached(): Promise<void> {
    this.cached = await listCached();
  }
}

function isSameRequest(a: ModelRequest, b: ModelRequest): boolean {
  const identity = (source: ModelSource) => (source.kind === 'hub' ? source.name : source);
  return a.bits === b.bits && a.backend === b.backend && identity(a.source) === identity(b.source);
}
