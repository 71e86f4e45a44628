import * as z from 'zod';
import type { NativeInfo } from '../../inference/native-engine';
import type { Judgement } from '../../probes/judge-answer';
import { joined } from '../../experiments/describe';
import { shortName } from '../../experiments/models/listed';
import { experimentCells, parseExperiment, type Experiment } from '../../experiments/experiment';
import type { RunSpec } from '../../experiments/spec';
import type { Loan } from '../../jobs/host';
import { firstWrongToken, glimpse, transcribe, type Glimpse, type Transcript } from '../../jobs/inspection/look-inside';
import {
  markedAnswer,
  pose,
  problemOf,
  problemSchema,
  promptOf,
  type Posed,
  type Problem,
} from '../../jobs/inspection/problem';
import { prepareIntervention, type Workbench } from '../../jobs/interventions/prepare';
import { INTERVENTION_SETTINGS, interventionName, withoutIntervention } from '../../experiments/interventions';
import { withoutInternals } from '../../experiments/models/engines';
import { useNative } from '../../jobs/native';
import { isSameModel, recordOf, type ModelRecord } from '../../experiments/models/record';
import { nearestCell, type Cell } from '../../tasks/grid';
import { TASKS } from '../../tasks/registry';
import { Declined, messageOf } from '../../text/errors';
import { check } from '../checked';
import type { Session } from '../session.svelte';
import { settingLabel } from '../setup/labels';
import { workers } from '../workers';
import { remember } from '../lasting.svelte';

/** What the model made of a problem. */
export interface Inspected extends Transcript {
  posed: Posed;
  spec: RunSpec;
  model: NativeInfo;
  folders: unknown[];
  /** The same problem with no intervention. */
  plain: Transcript;
  /** Where the answer first goes wrong, if it does. */
  firstWrong?: number;
}

/** Its model, and how that was changed and asked. */
export const inspectedTitle = ({ model, spec, posed }: Inspected) =>
  joined(
    shortName(model.name),
    interventionName(spec.experiment),
    `${posed.request.grammar ? 'constrained' : 'free'} answer`,
  );

/** Where the run would have answered it in another way. */
export function answerNote({ spec: { experiment }, posed }: Inspected): string {
  const mode = posed.request.grammar ? 'constrained' : 'free';
  if (experiment.answerMode === mode) return '';
  const inRuns = experiment.answerMode === 'choice' ? 'chooses among candidates' : 'is constrained';
  return `In a run it ${inRuns}. Here it writes a ${mode} answer, which may differ.`;
}

const linkSchema = z.object({
  experiment: z.unknown(),
  problem: problemSchema,
  isTyped: z.boolean().optional(),
  cell: z.object({ type: z.int(), length: z.int() }).optional(),
});

/** The Inspect view's state. The model, and the settings that word its prompts, are the Run view's. */
export class InspectSession {
  problem = $state<Problem>();
  cell = $state.raw<Cell>({ type: 6, length: 3 });
  answered = $state.raw<Inspected>();
  /** The token that the user wants to see, which `glimpse` may not have reached yet. */
  position = $state(0);
  glimpse = $state.raw<Glimpse>();
  error = $state<string>();
  /** Until the probes' run has ended too. */
  isAsking = $state(false);
  readonly posed = $derived.by(() =>
    check(() => {
      const spec = this.session.settled;
      const { problem } = this.session.checked;
      const closed = withoutInternals(this.session.engine, 'it cannot be inspected');
      if (closed) throw new Error(`${closed} Choose another model.`);
      if (!spec || !this.problem) throw new Error(problem ?? '');
      return pose($state.snapshot(this.problem), spec);
    }),
  );
  private loan = $state.raw<Loan>();
  private drawn = 0;
  private drawnFor = '';
  /** As it was drawn, to tell whether the user has changed it. */
  private asDrawn = '';
  /** What was typed, before another item or the other kind of problem took its place. */
  setAside = $state.raw<Problem>();

  constructor(readonly session: Session) {
    const left = remember('inspect', () => {
      const { problem, setAside, cell, drawn, drawnFor, asDrawn } = this;
      return { problem, setAside, cell, drawn, drawnFor, asDrawn };
    });
    Object.assign(this, left);
  }

  private get isTyped(): boolean {
    return this.problem !== undefined && JSON.stringify(this.problem) !== this.asDrawn;
  }

  get isBusy(): boolean {
    return this.loan !== undefined;
  }

  /** The answer, unless the problem or the model has changed since. */
  get current(): Inspected | undefined {
    const { answered, posed, session } = this;
    const asked = (posed?: Posed, { model, adapter, bits }: Experiment = session.draft) =>
      JSON.stringify([posed?.request, model, adapter, bits]);
    const isSame = answered && asked(answered.posed, answered.spec.experiment) === asked(posed.valid);
    // Another folder may have the same name.
    return isSame && answered.folders.every((folder, place) => folder === this.folders[place]) ? answered : undefined;
  }

  /** Whether the answer on show is from before the intervention's last change. */
  get isOutdated(): boolean {
    const { current } = this;
    const wanted = this.session.settled?.experiment;
    return !!current && !!wanted && interventionOf(current.spec.experiment) !== interventionOf(wanted);
  }

  /** The run on show, if it has activations of the model that answered. */
  get teacher() {
    const { shown } = this.session;
    const { answered } = this;
    const isSame = shown && answered && isSameModel(shown.job.model, recordOf(answered.model, answered.spec.recipe));
    const isOfTask = shown?.job.spec.experiment.task === answered?.spec.experiment.task;
    return isSame && isOfTask && shown.job.hasActivations && !interventionName(shown.job.spec.experiment)
      ? shown
      : undefined;
  }

  private get folders(): unknown[] {
    return [this.session.shelf.folder, this.session.shelf.adapterFolder];
  }

  /** What the user typed stays. A problem that was drawn gives way to one that the chosen model can read. */
  suit(experiment: Experiment): void {
    this.error = undefined;
    this.cell = nearestCell(experimentCells(experiment), this.cell);
    const isOfAnotherTask = this.problem?.kind === 'question' && !this.drawnFor.startsWith(`${experiment.task},`);
    if ((!this.isTyped || isOfAnotherTask) && this.drawnFor !== wordingOf(experiment)) this.draw(this.cell, 'question');
    // A typed sum is turned round for a model that knows only that order.
    if (this.problem?.kind === 'question' && !experiment.types.includes(this.problem.type))
      this.problem.type = this.cell.type;
  }

  chooseKind(kind: Problem['kind']): void {
    if (this.setAside?.kind === kind) this.takeBack();
    else this.draw(this.cell, kind);
  }

  /** Returns to what was typed. */
  takeBack(): void {
    const typed = this.setAside;
    this.setAside = this.isTyped ? $state.snapshot(this.problem) : undefined;
    this.problem = typed;
  }

  /** Another item, from the cell or from the nearest that the grid has. */
  draw(wanted = this.cell, kind = this.problem?.kind): void {
    const experiment = this.session.settled?.experiment;
    if (!experiment) return;
    if (this.isTyped) this.setAside = $state.snapshot(this.problem);
    this.cell = nearestCell(experimentCells(experiment), wanted);
    this.drawnFor = wordingOf(experiment);
    this.error = undefined;
    this.answered = undefined;
    const { valid: item, problem } = check(() =>
      TASKS[experiment.task].testItems(experiment).item(this.cell, this.drawn++),
    );
    if (item) this.problem = (kind === 'prompt' ? promptOf : problemOf)(item, experiment);
    else this.error = problem;
    if (item) this.asDrawn = JSON.stringify(this.problem);
  }

  /** Undefined while the settings are invalid. */
  get linked() {
    const { problem, cell, isTyped, session } = this;
    return session.settled && problem && { experiment: session.settled.experiment, problem, cell, isTyped };
  }

  /** It asks by itself only where there is nothing to download. */
  async follow(link: Promise<unknown>): Promise<void> {
    const { session } = this;
    try {
      const [given] = await Promise.all([link, session.shelf.loaded]);
      const { experiment: settings, problem, cell = this.cell, isTyped } = linkSchema.safeParse(given).data ?? {};
      if (!problem) throw new Error('It holds no problem.');
      const experiment = parseExperiment(settings, settingLabel);
      const isSet = JSON.stringify(experiment) === JSON.stringify(session.settled?.experiment);
      if (session.shown?.job.spec.experiment.model === experiment.model) session.draft = experiment;
      else if (!isSet) await session.setUp(() => experiment);
      this.problem = problem;
      this.drawnFor = wordingOf(experiment);
      this.answered = undefined;
      // An item of a run is not the user's own writing.
      this.cell = cell;
      this.asDrawn = isTyped ? '' : JSON.stringify(this.problem);
      if (await session.shelf.isAtHand({ experiment })) await this.ask();
    } catch (error) {
      this.error = `Cannot open the link: ${messageOf(error)}`;
    }
  }

  async ask(): Promise<void> {
    const spec = this.session.settled;
    const posed = this.posed.valid;
    if (!spec || !posed) return;
    this.isAsking = true;
    const known = this.current?.plain;
    const isEdited = interventionName(spec.experiment) !== undefined;
    await this.withModel(spec, async (bench) => {
      const changes = (await prepareIntervention(bench, workers.openProbes, spec))(this.cell, posed.gold);
      const plain = isEdited && (known ?? (await transcribe(bench, posed.request)));
      const read = await transcribe(bench, { ...posed.request, ...changes });
      if (bench.isCancelled?.()) return;
      if (typeof read === 'string') throw new Declined(read);
      if (typeof plain === 'string') throw new Declined(plain);
      const marked = markedAnswer(posed, read.completion.text);
      const firstWrong = marked && !marked.isRight ? firstWrongToken(read, marked.right) : undefined;
      const first = await glimpse(bench.engine, read, (firstWrong ?? read.completion.promptTokens) - 1);
      this.answered = {
        ...read,
        posed,
        spec,
        model: bench.info,
        folders: this.folders,
        plain: plain || read,
        firstWrong,
      };
      this.glimpse = first;
      this.position = first.position;
    });
    if (this.current && spec.recipe && !this.teacher) await this.teach('first-picture');
    this.isAsking = false;
  }

  /** Runs the items that the probes learn from, on the model as it is. */
  async teach(origin?: 'first-picture'): Promise<void> {
    const spec = this.answered?.spec;
    if (spec) await this.session.start(origin, { ...spec, experiment: withoutIntervention(spec.experiment) });
  }

  async look(): Promise<void> {
    const { answered, position } = this;
    if (!answered) return;
    await this.withModel(
      answered.spec,
      async ({ engine }) => (this.glimpse = await glimpse(engine, answered, position)),
      recordOf(answered.model),
    );
    // After a failure or a cancelled load, it must not be tried again unasked.
    if (this.position === position) this.position = this.glimpse?.position ?? 0;
  }

  judge(): Promise<Judgement> | undefined {
    const { answered, teacher } = this;
    const activations = answered?.completion.activations;
    return (
      activations && teacher?.job.judge(answered.spec.experiment.position, { activations, group: answered.posed.group })
    );
  }

  stop(): void {
    this.loan?.cancel();
  }

  /** Failures are left in `error`. */
  async withModel(spec: RunSpec, work: (bench: Workbench) => Promise<unknown>, earlier?: ModelRecord): Promise<void> {
    const { host } = this.session;
    if (host.isBusy) return;
    this.error = undefined;
    const loan = (this.loan = host.borrow('Inspect', (loan) =>
      useNative(loan, spec, { earlier }, (ready) => work({ ...ready, isCancelled: () => loan.isCancelled })),
    ));
    await loan.ended.catch((error: unknown) => (this.error = messageOf(error)));
    if (this.loan === loan) this.loan = undefined;
  }
}

const interventionOf = (experiment: Experiment) =>
  JSON.stringify(INTERVENTION_SETTINGS.map((name) => experiment[name]));
const wordingOf = ({ task, terms, prompt, baseSize, layout }: Experiment) =>
  [task, terms, prompt, baseSize, layout === 'chat'].join();
