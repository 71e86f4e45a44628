import { isAdapter } from '../../model/sources/adapter-config';
import { filesOf, type ModelSource } from '../../model/sources/source';
import { Host, type Machine } from '../../jobs/host';
import { SMALLEST_MODEL } from '../../experiments/models/listed';
import { isUnderWay } from '../../jobs/store';
import {
  armRecipes,
  memberName,
  parsePlan,
  planSchema,
  type AnyRecipe,
  type TrainingPlan,
} from '../../experiments/training-plan';
import { messageOf } from '../../text/errors';
import { recipeIn, recipeSchema } from '../../training/recipe';
import { starterRecipe } from '../../training/starters';
import { isTuning, examplesAt, stepsOf } from '../../training/tuning';
import { check, validOf } from '../checked';
import { live } from '../live.svelte';
import { PageDesk } from '../page-desk.svelte';
import type { Session } from '../session.svelte';
import type { ModelChooser } from '../setup/model-controls';
import { workers, pagePool } from '../workers';
import { taskShelf } from '../tasks/task-shelf.svelte';
import { seenOutsideGrid } from '../../tasks/grid';
import { knownTask } from '../../tasks/registry';
import { remember } from '../lasting.svelte';
import { attentionDesignSchema, type AttentionDesign } from '../../model/attention-design';
import { tryJson } from '../../text/records';
import { inBrowser } from '../remembered';
import { TrainingStudy } from '../../jobs/training/training-study';
import type { Checkpoint } from '../../analysis/training-report';
import { tuningSchema } from '../../experiments/tuning';
import { labelIn } from '../../text/settings';

/** The Train view's state: the plan being edited, and the training on show. */
export class TrainingSession extends PageDesk<TrainingStudy> {
  draft = $state<TrainingPlan>({ recipe: starterRecipe(), seeds: 1, backend: 'auto' });
  /** The user's own, which a board offers beside ours. */
  attentions = $state.raw(
    attentionDesignSchema.array().safeParse(tryJson(inBrowser.get('attentions') ?? '')).data ?? [],
  );
  readonly host: Host;
  readonly checked = $derived(
    check(() => {
      const plan = parsePlan(
        $state.snapshot(this.draft),
        labelIn({ ...tuningSchema.shape, ...recipeSchema.shape, ...planSchema.shape }),
      );
      for (const recipe of armRecipes(plan)) {
        taskShelf.assertHas(recipe.task);
        const outside = seenOutsideGrid(recipe);
        if (outside) throw new Error(outside);
      }
      return plan;
    }),
  );
  /** The pretrained model of a plan that tunes one. */
  readonly base = $derived.by((): ModelChooser | undefined => {
    const { recipe, backend } = this.draft;
    if (!isTuning(recipe)) return undefined;
    const chooseModel = (model: string) => void (recipe.model = model);
    const useFolder = (source: ModelSource) => this.addBase(source, chooseModel);
    return { shelf: this.session.shelf, host: this.host, draft: recipe, backend, chooseModel, useFolder };
  });

  constructor(
    private readonly session: Session,
    machine: Machine,
    isIdle: boolean,
  ) {
    // On the page's host, a tiny model's training would evict the user's pretrained one.
    const host = new Host(machine);
    super({
      view: 'train',
      kind: TrainingStudy.kind,
      host,
      isIdle,
      isSlowToRedo: ({ status }) => isUnderWay(status),
      open: (saved) =>
        new TrainingStudy(saved, {
          ...workers,
          pool: pagePool(),
          onCheckpoint: (...tested) => this.keepIfLast(...tested),
        }),
      mayGoOn: async ({ plan: { recipe, backend } }) =>
        !isTuning(recipe) || session.shelf.isAtHand({ experiment: { ...recipe, backend, adapter: '' } }),
      onShow: ({ head }, isStored) => {
        if (isStored && !(this.isRecalled && this.isUntouched)) this.draft = structuredClone(head.plan);
      },
    });
    this.host = live(host);
    const left = remember('train', () => this.draft);
    this.isRecalled = !isIdle && left !== undefined && knownTask(left.recipe) !== undefined;
    if (left && this.isRecalled) this.draft = left;
    host.subscribe(() => this.saveMemory());
  }

  /** The one in use elsewhere in the page, or one that needs no download, or the smallest. */
  get likelyBase(): string {
    const { isTiny, draft, shelf, engine } = this.session;
    const inUse = !isTiny && engine === 'lengthwise' && draft.model;
    return inUse || (shelf.cached.find(({ isOnnx }) => !isOnnx) ?? SMALLEST_MODEL).id;
  }

  /** Clears the view for another plan. The training that was on show stays in storage. */
  setUp(plan: TrainingPlan): void {
    this.touch();
    this.desk.put();
    this.desk.report(undefined);
    this.draft = plan;
  }

  start(): Promise<void> {
    this.touch();
    return this.desk.start(() => Promise.resolve(TrainingStudy.begin(validOf(this.checked))));
  }

  /** The form may have changed since it was stopped. */
  resume(): Promise<void> {
    if (this.desk.shown) this.draft = structuredClone(this.desk.shown.plan);
    return this.desk.resume();
  }

  keepAttention(design: AttentionDesign): void {
    this.attentions = [...this.attentions.filter(({ name }) => name !== design.name), design];
    inBrowser.set('attentions', JSON.stringify(this.attentions));
  }

  /** Saves the checkpoint in the browser, once, and returns its name there. Undefined if that failed. */
  async keep(recipe: AnyRecipe, checkpoint: Pick<Checkpoint, 'step' | 'arm' | 'files'>): Promise<string | undefined> {
    const { files } = checkpoint;
    if (!files) return undefined;
    try {
      const learned = isTuning(recipe) ? { ...recipe, examples: examplesAt(recipe, checkpoint.step) } : recipe;
      return await this.session.shelf.save(memberName(recipe, checkpoint), learned, files);
    } catch (error) {
      this.desk.report(`This browser could not save the model (${messageOf(error)}). Export it, to keep it.`);
      return undefined;
    }
  }

  private async keepIfLast(checkpoint: Checkpoint, recipe: AnyRecipe): Promise<Partial<Checkpoint> | undefined> {
    // A board's many models stay in its study until one is opened.
    if (checkpoint.arm !== undefined && !isTuning(recipe)) return undefined;
    return checkpoint.step === stepsOf(recipe) ? { savedAs: await this.keep(recipe, checkpoint) } : undefined;
  }

  private async addBase(source: ModelSource, choose: (model: string) => void): Promise<void> {
    const { shelf } = this.session;
    this.desk.report(undefined);
    try {
      const files = await filesOf(source);
      if (isAdapter(files)) throw new Error('It is an adapter. Tune its base, or merge the two first.');
      if (await recipeIn(files)) throw new Error('It is a tiny model, and only pretrained ones are tuned.');
      await shelf.addFolder(source);
      choose(source.name);
    } catch (error) {
      this.desk.report(`Cannot tune ${source.name}: ${messageOf(error)}`);
    }
  }

  /** The page holds one pretrained model at a time, unless both are at work. */
  private saveMemory(): void {
    const trainingHost = this.host;
    const { host, shelf } = this.session;
    const recipe = this.desk.active?.plan.recipe;
    if (trainingHost.phase?.name === 'reading' && recipe && isTuning(recipe) && host.ready && !host.isBusy)
      host.unload();
    if (!trainingHost.phase) void shelf.refreshCached();
    if (trainingHost.ready && !trainingHost.isBusy) trainingHost.unload();
  }
}
