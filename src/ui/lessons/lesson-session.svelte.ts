import { evidenceOf } from '../../runs/lessons/evidence';
import { plannedRuns, questionsFor, type Lesson, type ModelKind, type PlannedRun } from '../../runs/lessons/lesson';
import { readingOf, type Evidence } from '../../runs/lessons/reading';
import { OpenRun } from '../../runs/grid/grid-run';
import { messageOf } from '../../text/errors';
import { viewOf, type RunView, type Session } from '../session.svelte';

/** One lesson as a learner takes it: predictions, then runs in turn, then the readings. */
export class LessonSession {
  kind = $state<ModelKind>('tiny');
  /** By question, the answer picked. */
  predictions = $state<(number | undefined)[]>([]);
  /** Those that have started. */
  runs = $state.raw<RunView[]>([]);
  /** Once every run has finished. */
  evidence = $state.raw<Evidence[]>();
  error = $state<string>();
  isBusy = $state(false);
  private attempt = $state(0);
  private isStopped = false;

  readonly questions = $derived.by(() => questionsFor(this.lesson, this.kind));
  readonly planned = $derived.by(() => plannedRuns(this.lesson, this.kind, this.pretrained, this.attempt));
  readonly readings = $derived.by(() => {
    const { evidence } = this;
    return evidence && this.questions.map((question) => readingOf(question, evidence));
  });

  constructor(
    readonly lesson: Lesson,
    readonly session: Session,
  ) {}

  /** A class folder's own model, or else the one chosen in the Run view, or else Qwen. */
  get pretrained(): string {
    const { shelf, draft } = this.session;
    const names = [shelf.folder?.source.name, draft.model];
    return names.find((name) => name && !shelf.recipeOf(name)) ?? this.session.qwen;
  }

  get isPredicted(): boolean {
    return this.questions.every((_, index) => this.predictions[index] !== undefined);
  }

  /** Another model calls for new predictions. */
  choose(kind: ModelKind): void {
    this.clear();
    [this.kind, this.predictions, this.attempt] = [kind, [], 0];
  }

  /** After a finished attempt, it asks new items. */
  async start(): Promise<void> {
    if (this.session.isBusy || !this.isPredicted) return;
    if (this.evidence) this.attempt++;
    this.clear();
    [this.isBusy, this.isStopped] = [true, false];
    await this.session.lend('Lessons', () => this.runAll()).catch((error: unknown) => (this.error = messageOf(error)));
    this.isBusy = false;
  }

  stop(): void {
    this.isStopped = true;
    if (this.isBusy && this.session.model.phase) this.session.model.release();
    this.runs.at(-1)?.open.job?.stop();
  }

  leave(): void {
    this.stop();
    this.clear();
  }

  /** Frees the runs' activations. The runs stay in storage. */
  private clear(): void {
    for (const { open } of this.runs) open.close();
    [this.runs, this.evidence, this.error] = [[], undefined, undefined];
  }

  private async runAll(): Promise<void> {
    const evidence: Evidence[] = [];
    for (const planned of this.planned) {
      const open = await this.run(planned);
      if (open?.status !== 'done') return;
      evidence.push(await evidenceOf(this.lesson, planned, open));
      if (this.isStopped) return;
    }
    this.evidence = evidence;
  }

  private async run({ spec }: PlannedRun): Promise<OpenRun | undefined> {
    let open: OpenRun | undefined;
    const publish = () => (this.runs = this.runs.map((view) => (view.open === open ? viewOf(open, view) : view)));
    await this.session.model.work(spec, ({ engine, info }) => {
      if (!open) {
        open = OpenRun.begin(spec, info, publish, { isKept: true });
        if (this.lesson.figures.includes('curve')) open.curves?.show(spec.experiment.position, 'correctness');
        this.runs = [...this.runs, viewOf(open)];
      }
      return open.runOn(engine, info);
    });
    return open;
  }
}
