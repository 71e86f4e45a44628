import { browserStore } from '../../formats/storage/database';
import type { GridRun } from '../../runs/grid/grid-run';
import type { Loan } from '../../runs/host';
import { evidenceOf } from '../../runs/lessons/evidence';
import { plannedRuns, questionsFor, type Lesson, type ModelKind } from '../../runs/lessons/lesson';
import { readingOf, type Evidence } from '../../runs/lessons/reading';
import { SMALLEST_MODEL } from '../../runs/models/listed';
import { StudyRunner } from '../../runs/studies/study-runner';
import { messageOf } from '../../text/errors';
import { isTuning } from '../../training/tuning';
import { live } from '../live.svelte';
import { snapshotOf, type Snapshot } from '../page-desk.svelte';
import type { Session } from '../session.svelte';
import { workers } from '../workers';

/** One lesson as a learner takes it: predictions, then its study, then the readings. Each further try adds a seed. */
export class LessonSession {
  kind = $state<ModelKind>('tiny');
  /** By question, the answer picked. */
  predictions = $state<(number | undefined)[]>([]);
  /** Once every run has finished. */
  evidence = $state.raw<Evidence[]>();
  error = $state<string>();
  readonly study = live(new StudyRunner(browserStore, workers.openProbes, 'lesson'));
  private loan = $state.raw<Loan>();
  private attempt = $state(0);
  private last: Snapshot<GridRun>[] = [];

  readonly questions = $derived.by(() => questionsFor(this.lesson, this.kind));
  readonly planned = $derived.by(() => plannedRuns(this.lesson, this.kind, this.pretrained, this.attempt));
  /** Those that have started, of every seed. */
  readonly runs = $derived.by(
    () => (this.last = this.study.runs.map(({ run }, place) => snapshotOf(run, this.last.at(place)))),
  );
  readonly readings = $derived.by(() => {
    const { evidence } = this;
    return evidence && this.questions.map((question) => readingOf(question, evidence));
  });

  constructor(
    readonly lesson: Lesson,
    readonly session: Session,
  ) {
    if (!lesson.tiny) this.kind = 'pretrained';
  }

  get isBusy(): boolean {
    return this.loan !== undefined;
  }

  get seeds(): number {
    return this.attempt + 1;
  }

  /** A class folder's own model, or else the one chosen in the Run view, or else Qwen. Tuning takes the smallest. */
  get pretrained(): string {
    const { shelf, draft } = this.session;
    const names = [shelf.folder?.source.name, draft.model];
    return (
      names.find((name) => name && !shelf.recipeOf(name)) ??
      (this.lesson.pretrained?.tuning ? SMALLEST_MODEL.id : shelf.qwen)
    );
  }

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
    if (host.isBusy || !this.isPredicted) return;
    // The runs of another model are no seeds of this one.
    const { runs, training } = this.study;
    const model =
      runs.at(0)?.spec.experiment.model ?? (training && isTuning(training.plan.recipe) && training.plan.recipe.model);
    if (model !== this.planned[0].spec.experiment.model) this.leave();
    if (this.evidence) this.attempt++;
    this.evidence = this.error = undefined;
    const loan = (this.loan = host.borrow('Lessons', (own) => this.runSeed(own)));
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
    [this.evidence, this.error, this.attempt] = [undefined, undefined, 0];
  }

  private async runSeed(loan: Loan): Promise<void> {
    const { lesson, study } = this;
    const showCurve = (run: GridRun) =>
      lesson.figures.includes('curve') && run.showCurve(run.spec.experiment.position, 'correctness');
    if (!(await study.runSeed(loan, this.planned, showCurve))) return;
    const evidence = [];
    for (const { runs } of study.arms) evidence.push(await evidenceOf(lesson, runs, { loan, ...workers }));
    if (!loan.isCancelled) this.evidence = evidence;
  }
}
