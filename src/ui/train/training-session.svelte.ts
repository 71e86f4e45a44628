import { trainedName } from '../../runs/grid/trained';
import { Host, type Machine } from '../../runs/host';
import { isUnderWay } from '../../runs/store';
import { parsePlan, type TrainingPlan } from '../../runs/training/plan';
import { Training, type Checkpoint } from '../../runs/training/training';
import { messageOf } from '../../text/errors';
import type { Recipe } from '../../training/recipe';
import { starterRecipe } from '../../training/starters';
import { check, validOf } from '../checked';
import type { ModelShelf } from '../model-shelf.svelte';
import { PageDesk } from '../page-desk.svelte';
import { settingLabel } from '../setup/labels';
import { workers } from '../workers';

/** The Train view's state: the recipe being edited, and the training on show. */
export class TrainingSession extends PageDesk<Training> {
  draft = $state<TrainingPlan>({ recipe: starterRecipe(), seeds: 1, backend: 'auto' });
  /** The names under which this training's models were saved. */
  kept = $state.raw<{ checkpoint: Checkpoint; name: string }[]>([]);
  readonly checked = $derived(check(() => parsePlan($state.snapshot(this.draft), settingLabel)));

  constructor(
    private readonly shelf: ModelShelf,
    machine: Machine,
    isIdle: boolean,
  ) {
    // On the page's host, each checkpoint's test would evict the user's pretrained model.
    const host = new Host(machine);
    host.subscribe(() => host.ready && !host.isBusy && host.unload());
    super({
      view: 'train',
      kind: Training.kind,
      host,
      isIdle,
      isSlowToRedo: ({ status }) => isUnderWay(status),
      open: (saved) => new Training(saved, { ...workers, onTrained: (...model) => this.keep(...model) }),
      mayGoOn: () => Promise.resolve(true),
      onShow: ({ head }, isStored) => {
        if (isStored) this.draft = structuredClone(head.plan);
        this.kept = [];
      },
    });
  }

  start(): Promise<void> {
    this.touch();
    return this.desk.start(() => Promise.resolve(Training.begin(validOf(this.checked))));
  }

  /** Saves the checkpoint in the browser, once, and returns its name there. Undefined if that failed. */
  async keep(recipe: Recipe, checkpoint: Checkpoint): Promise<string | undefined> {
    try {
      const name = await this.shelf.save(trainedName(recipe, checkpoint.step), recipe, checkpoint.files);
      this.kept = [...this.kept.filter((own) => own.checkpoint !== checkpoint), { checkpoint, name }];
      return name;
    } catch (error) {
      this.desk.report(`This browser could not save the model (${messageOf(error)}). Export it, to keep it.`);
      return undefined;
    }
  }
}
