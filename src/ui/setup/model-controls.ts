import { downloadBytes, listedModel } from '../../runs/models/listed';
import type { Experiment } from '../../runs/grid/schema';
import { formatBytes } from '../../text/units';
import type { LoadPhase } from '../model-state.svelte';
import type { Session } from '../session.svelte';

function baseCost({ shelf, model: { cached, ready } }: Session, { model, bits }: Experiment): string {
  if (model === shelf.folder?.source.name) return 'The model is read from its folder.';
  if (shelf.recipeOf(model)) return 'There is nothing to download.';
  if (cached.some((entry) => entry.id === model && entry.bits === bits)) return 'The model is kept in this browser.';
  if (ready?.info.name === model && ready.info.bits === bits) return 'The model is loaded.';
  const listed = listedModel(model);
  return listed
    ? `Downloads ${formatBytes(downloadBytes(listed, bits))} once.`
    : 'You see the size before any download.';
}

/** What it takes to get the chosen model. */
export function modelCost(session: Session, experiment = session.draft): string {
  const { adapter } = experiment;
  return `${baseCost(session, experiment)}${adapter && ` The adapter ${adapter} goes over it.`}`;
}

/** The main button, while a model is on its way. */
export function loadingAction(phase: LoadPhase | undefined): { caption: string; act?: () => void } {
  return phase?.name === 'confirming'
    ? { caption: `Download ${formatBytes(phase.plan.bytes)}`, act: phase.accept }
    : { caption: 'Loading…' };
}

/** The main button, while another view works with the model. */
export function takenAction({ borrower }: Session): { caption: string; act?: () => void } {
  return { caption: `The ${borrower ?? 'Run'} view has the model` };
}
