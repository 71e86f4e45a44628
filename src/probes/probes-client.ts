import type { Remote } from 'comlink';
import { isInterruption } from '../workers/interruption';
import { WorkerLink } from '../workers/worker-link';
import type { Audit } from './audit';
import type { Curve, Observation, Position, Target } from './curve';
import type { Judgement } from './judge-answer';
import type { ProbesApi } from './probes.worker';
import type { Transfer } from './transfer';

const newLink = () =>
  new WorkerLink<ProbesApi>(new Worker(new URL('./probes.worker.ts', import.meta.url), { type: 'module' }), 'probe');

/** The page's side of one run's probes. Activations go to their worker and stay there. */
export class ProbesClient {
  private link = newLink();
  private revival: Promise<void> | undefined;

  constructor(
    private readonly layers: number,
    /** All the observations so far, for a new worker if this one dies. */
    private readonly recall?: () => Promise<Observation[] | undefined>,
  ) {}

  add(observations: Observation[]): Promise<void> {
    return this.call((probes) => probes.add(observations));
  }

  fit(position: Position, targets: readonly Target[]): Promise<Curve[]> {
    return this.call((probes) => probes.fit(this.layers, position, targets));
  }

  audit(position: Position): Promise<Audit> {
    return this.call<Audit>((probes) => probes.audit(this.layers, position));
  }

  /** Of the correctness probe, between types. */
  transfer(position: Position, types: { type: number; name: string }[]): Promise<Transfer> {
    return this.call((probes) => probes.transfer(this.layers, position, types));
  }

  /** By probes fitted on the run's items outside the answer's group. */
  judge(position: Position, answer: Pick<Observation, 'activations' | 'group'>): Promise<Judgement> {
    return this.call<Judgement>((probes) => probes.judge(this.layers, position, answer));
  }

  activations(): Promise<Observation[]> {
    return this.call((probes) => probes.all());
  }

  close(): void {
    this.link.close();
  }

  private async call<T>(use: (probes: Remote<ProbesApi>) => Promise<T>): Promise<T> {
    await this.revival;
    const { link } = this;
    try {
      return await link.call(use);
    } catch (error) {
      if (!isInterruption(error)) throw error;
      if (link === this.link) this.revival = this.revive(error);
      await this.revival;
      return this.link.call(use);
    }
  }

  private async revive(failure: unknown): Promise<void> {
    this.link.close();
    this.link = newLink();
    const observations = await this.recall?.();
    if (!observations) throw failure;
    await this.link.call((probes) => probes.add(observations));
  }
}
