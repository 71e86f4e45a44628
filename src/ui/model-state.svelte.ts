import type { BackendInfo } from '../engine/backend';
import type { LoadPlan, ModelInfo, ModelRequest } from '../engine/engine';
import { EngineClient } from '../engine/engine-client';
import { listCached, type CacheEntry } from '../engine/sources/cache-index';
import type { ModelSource } from '../engine/sources/source';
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
  request: ModelRequest;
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
  async obtain(name: string, requested: Promise<ModelRequest>): Promise<ReadyModel | undefined> {
    const checking = (this.phase = { name: 'checking' });
    let engine = this.engine;
    try {
      const request = await requested;
      if (this.phase !== checking) return undefined;
      if (this.ready && isSameRequest(this.ready.request, request)) {
        this.phase = undefined;
        return this.ready;
      }
      this.release();
      engine = this.engine = new EngineClient();
      this.phase = checking;
      const plan = await engine.prepare(request);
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
      this.ready = { engine, request, info: await engine.load(showProgress) };
      this.phase = undefined;
      return this.ready;
    } catch (cause) {
      if (this.engine !== engine) return undefined;
      this.release();
      throw new Error(`Cannot load ${name}: ${messageOf(cause)}`, { cause });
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
  // Two folders may share a name.
  const identity = (source?: ModelSource) => (source?.kind === 'folder' ? source.files : source?.name);
  const isSame = (part: 'source' | 'adapter') => identity(a[part]) === identity(b[part]);
  return a.bits === b.bits && a.backend === b.backend && isSame('source') && isSame('adapter');
}
