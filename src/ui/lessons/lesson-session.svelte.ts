import { browserStore } from '../../formats/storage/database';
import type { GridRun } from '../../runs/grid/grid-run';
import type { Loan } from '../../runs/host';
import { evidenceOf } from '../../runs/lessons/evidence';
import { plannedRuns, questionsFor, type Lesson, type ModelKind } from '../../runs/lessons/lesson';
import { readingOf, type Evidence, type Reading } from '../../runs/lessons/reading';
import { SMALLEST_MODEL } from '../../runs/models/listed';
import { StudyRunner, type Whereabouts } from '../../runs/studies/study-runner';
import { messageOf } from '../../text/errors';
import { isTuning } from '../../training/tuning';
import { live } from '../live.svelte';
import { snapshotOf, type Snapshot } from '../page-desk.svelte';
import type { Session } from '../session.svelte';
import { workers } from '../workers';
import { hashText } from '../../stats/random';
import { keepInTab, recall } from '../remembered';

export const keyOf = (lesson: Lesson) => `lesson ${hashText(JSON.stringify(lesson))}`;

/** One lesson as a learner takes it: predictions, then its study, then the readings. Each further try adds a seed. */
export class LessonSession {
  kind = $state<ModelKind>('tiny');
  /** By question, the answer picked. */
  predictions = $state<(number | undefined)[]>([]);
  /** Once every run has finished. */
  evidence = $state.raw<Omit<Evidence, 'answersBySeed'>[]>();
  readings = $state.raw<Reading[]>();
  /** Until its earlier runs have been read from storage. */
  isRestoring = $state(false);
  error = $state<string>();
  readonly study = live(new StudyRunner(browserStore, workers.openProbes, 'lesson'));
  private loan = $state.raw<Loan>();
  private attempt = $state(0);
  private last: Snapshot<GridRun>[] = [];
  private readonly stopKeeping: () => void;
  /** As text, which changes only when a run begins. */
  private readonly whereabouts = $derived(JSON.stringify(this.study.whereabouts));

  readonly questions = $derived.by(() => questionsFor(this.lesson, this.kind));
  readonly planned = $derived.by(() => plannedRuns(this.lesson, this.kind, this.pretrained, this.attempt));
  /** Those that have started, of every seed. */
  readonly runs = $derived.by(
    () => (this.last = this.study.runs.map(({ run }, place) => snapshotOf(run, this.last.at(place)))),
  );
  constructor(
    readonly lesson: Lesson,
    readonly session: Session,
  ) {
    if (!lesson.tiny) this.kind = 'pretrained';
    const { study, ...left } = (recall(keyOf(lesson)) ?? {}) as { study?: Whereabouts };
    Object.assign(this, left);
    // JSON makes a gap a null.
    this.predictions = this.predictions.map((own) => own ?? undefined);
    if (study) void this.restore(study);
    const keep = () => {
      const { kind, predictions, attempt, evidence, readings, isRestoring } = this;
      if (!isRestoring)
        keepInTab(keyOf(lesson), {
          kind,
          predictions,
          attempt,
          evidence,
          readings,
          study: JSON.parse(this.whereabouts) as unknown,
        });
    };
    this.stopKeeping = $effect.root(() => {
      $effect(keep);
    });
  }

  get isBusy(): boolean {
    return this.loan !== undefined;
  }

  get seeds(): number {
    return this.attempt + 1;
  }

  /** A class folder's own model, or else the one chosen in the Run view, or else Qwen. Tuning takes the smallest. */
  get pretrained(): string {
    const { shelf, draft, engine } = this.session;
    const names = [shelf.folder?.source.name, engine === 'lengthwise' ? draft.model : ''];
    return (
      names.find((name) => name && !shelf.recipeOf(name) && !shelf.isOnnx(name)) ??
      (this.lesson.pretrained?.tuning ? SMALLEST_MODEL.id : shelf.qwen)
    );
  }

  /** A presenter's class may predict by a show of hands. */
  get isPredicted(): boolean {
    return this.questions.every((_, index) => this.predictions[index] !== undefined);
  }

  /** Another model calls for new predictions. */
  choose(kind: ModelKind): void {
    this.leave();
    [this.kind, this.predictions] = [kind, []];
  }

  async start(): Promise<void> {
    const { host } = this.session;
    if (host.isBusy || this.isRestoring) return;
    // The runs of another model are no seeds of this one.
    const { runs, training } = this.study;
    const model =
      runs.at(0)?.spec.experiment.model ?? (training && isTuning(training.plan.recipe) && training.plan.recipe.model);
    if (model !== this.planned[0].spec.experiment.model) this.leave();
    if (this.readings) this.attempt++;
    this.evidence = this.readings = this.error = undefined;
    const loan = (this.loan = host.borrow(
      'Lessons',
      (own) => this.runSeed(own),
      () => this.stop(),
    ));
    await loan.ended.catch((error: unknown) => (this.error = messageOf(error)));
    this.loan = undefined;
  }

  stop(): void {
    this.study.stop();
    this.loan?.cancel();
  }

  leave(): void {
    this.stop();
    this.study.clear();
    [this.evidence, this.readings, this.error, this.attempt] = [undefined, undefined, undefined, 0];
  }

  /** Frees its memory. The tab remembers how far it got. */
  close(): void {
    this.stopKeeping();
    this.leave();
  }

  private async restore(whereabouts: Whereabouts): Promise<void> {
    this.isRestoring = true;
    // If its runs have been deleted, the readings stand without their figures.
    await this.study.restore(whereabouts).catch(() => undefined);
    for (const { run } of this.study.runs) this.showCurve(run);
    this.isRestoring = false;
  }

  private readonly showCurve = (run: GridRun) =>
    this.lesson.figures.includes('curve') && run.showCurve(run.spec.experiment.position, 'correctness');

  private async runSeed(loan: Loan): Promise<void> {
    const { lesson, study } = this;

    if (!(await study.runSeed(loan, this.planned, this.showCurve))) return;
    const evidence: Evidence[] = [];
    for (const { runs } of study.arms) evidence.push(await evidenceOf(lesson, runs, { loan, ...workers }));
    if (loan.isCancelled) return;
    this.readings = this.questions.map((question) => readingOf(question, evidence));
    this.evidence = evidence.map((own) => ({ ...own, answersBySeed: undefined }));
  }
}
