import { Checkup } from '../../jobs/checkup';
import { CHECKED_TASKS, CHECKUP_MINUTES, planCheckup, checkupSchema } from '../../experiments/checkup-plan';
import { presetExperiment } from '../../experiments/presets';
import { unseenTask } from '../../tasks/own/trained-questions';
import type { TaskName } from '../../tasks/registry';
import { check, validOf } from '../checked';
import { PageDesk } from '../page-desk.svelte';
import type { Session } from '../session.svelte';
import { workers } from '../workers';
import { remember } from '../lasting.svelte';
import { taskShelf } from '../tasks/task-shelf.svelte';
import { labelIn } from '../../text/settings';

/** The checkup's state. The choice of model is the Run view's. */
export class CheckupSession extends PageDesk<Checkup> {
  minutes = $state(CHECKUP_MINUTES.usual);
  isFree = $state(false);
  tasks = $state<TaskName[]>([...CHECKED_TASKS]);

  readonly checked = $derived.by(() =>
    check(() => {
      const { model, adapter, endpoint, bits, backend } = this.session.draft;
      // The checkup has no field for it, so what is wrong with it there must not stop it here.
      const seed = checkupSchema.shape.seed.safeParse(this.session.draft.seed).data ?? presetExperiment().seed;
      const tasks = this.tasks
        .filter((task) => taskShelf.isListed(task))
        .map((task) => unseenTask(task, this.session.shelf.tuningOf(adapter)?.task));
      if (!this.recipe && tasks.length === 0) throw new Error('Choose at least one task.');
      const answerMode = this.isFree && !this.recipe ? 'free' : undefined;
      const settings = { model, adapter, endpoint, bits, backend, seed, minutes: this.minutes, answerMode };
      return planCheckup(settings, this.recipe, this.recipe ? undefined : tasks, labelIn(checkupSchema.shape));
    }),
  );

  constructor(
    readonly session: Session,
    isIdle: boolean,
  ) {
    super({
      view: 'run',
      name: 'Checkup',
      path: ['checkup'],
      kind: Checkup.kind,
      host: session.host,
      isIdle,
      isSlowToRedo: ({ choice }) => !choice.recipe,
      open: (saved) => new Checkup(saved, workers.openProbes),
      mayGoOn: ({ choice }) => session.shelf.isAtHand(choice),
    });
    const left = remember('checkup', () => ({ minutes: this.minutes, tasks: this.tasks, isFree: this.isFree }));
    if (!isIdle) Object.assign(this, left);
  }

  get recipe() {
    return this.session.recipe;
  }

  start(): Promise<void> {
    this.touch();
    for (const { task } of this.checked.valid?.experiments ?? []) taskShelf.keep(task);
    return this.desk.start((loan) => Checkup.begin(loan, validOf(this.checked), this.recipe));
  }
}
