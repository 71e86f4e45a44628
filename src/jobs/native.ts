// For work that looks into a model, edits it or trains it, which only the native engine can do.
import type { NativeInfo } from '../inference/native-engine';
import { Declined } from '../text/errors';
import type { TrainingEngine } from '../training/training-engine';
import type { Link } from '../workers/link';
import type { Loan, ModelChoice, ReadyModel } from './host';
import { withoutInternals } from '../experiments/models/engines';

export interface NativeModel extends ReadyModel {
  engine: Link<TrainingEngine>;
  info: NativeInfo;
}

/** Throws the reason where another engine has the model. */
export function asNative(ready: ReadyModel): NativeModel {
  const reason = withoutInternals(ready.info.backend.engine);
  if (reason) throw new Declined(reason);
  return ready as NativeModel;
}

/** As `loan.use`. A model that needs another engine is refused before it is fetched. */
export function useNative<T>(
  loan: Loan,
  choice: ModelChoice,
  progress: Parameters<Loan['use']>[1],
  work: (model: NativeModel) => Promise<T>,
): Promise<T> {
  return loan.use({ ...choice, isNative: true }, progress, async (ready) => work(asNative(ready)));
}
