import { checkupPage } from '../figures/checkup-page';
import { checkupReport, checkupText } from '../formats/checkup-file';
import { Checkup, type CheckupHead } from '../runs/checkup/checkup';
import { changesOf, itemsOf, regressionOf, type Change } from '../runs/checkup/changes';
import { planCheckup } from '../runs/checkup/plan';
import { answerWarnings } from '../runs/grid/answer-warnings';
import { FREE_ANSWERS_ONLY } from '../runs/models/engines';
import { unseenTask } from '../tasks/own/trained-questions';
import { assertSameSettings, carryOut, unfinishedIn, withJournal, type Errand } from './carry-out';
import { blameInput, InputError } from './errors';
import { localRecipe, tuningNamed } from './find-model';
import { CHECK_FLAGS, givenSettings, type Options } from './flags';
import { localProbes, machineFor } from './machine';
import { assertWritable, saveFile } from './output';
import { taskFrom, trainedTaskFor } from './own-task';
import { printLine } from './print';
import { ProgressLine } from './progress';
import { readOwn } from './read-results';

type CheckOptions = Options & { out: string; task?: string[]; against?: string; resume?: boolean };

export async function readCheckupFile(path: string): Promise<Checkup> {
  const { work } = await readOwn(path);
  if (work?.entry.kind !== Checkup.kind) throw new InputError(`${path}: It is not a checkup.`);
  return new Checkup(work, localProbes);
}

/** Throws, and so exits 1, unless the later checkup is shown to be no worse. */
export function assertNoRegression(changes: Change[], later: Checkup): void {
  const { verdict, sentence } = regressionOf(changes, later);
  const worse = changes.filter(({ change }) => change === 'worse');
  if (worse.length > 0)
    throw new Error(
      `It is worse at ${worse.map(({ a, b }) => `${b.title} (before: ${a.sentence} Now: ${b.sentence})`).join(', and at ')}`,
    );
  if (verdict === 'unclear')
    throw new Error(
      `${sentence} A is the earlier checkup, and B the later. Give them the same tasks, and more minutes.`,
    );
}

export async function checkCommand(options: CheckOptions): Promise<void> {
  const { out, against } = options;
  const given = await givenSettings(options, {}, CHECK_FLAGS);
  const recipe = await localRecipe(given.settings);
  const tuning = await tuningNamed(given.settings);
  const named = options.task && (await Promise.all(options.task.map(taskFrom)));
  const tasks = await blameInput('', () =>
    named?.map((task) => unseenTask(trainedTaskFor(task, tuning ?? recipe), tuning?.task)),
  );
  const baseline = against === undefined ? undefined : await readCheckupFile(against);
  const settings = { answerMode: baseline?.head.settings.answerMode, ...given.settings };
  const plan = await blameInput('', () => planCheckup(settings, recipe, tasks, given.nameOf));
  // Before the minutes are spent.
  if (baseline)
    await blameInput(against ?? '', () => changesOf(baseline, { head: { ...baseline.head, ...plan }, results: [] }));
  assertWritable(out, [against, ...(options.task ?? [])]);

  const progress = new ProgressLine();
  const checkup = await withJournal(out, async (ledger) => {
    const earlier = options.resume ? await unfinishedIn<CheckupHead>(ledger, Checkup.kind) : undefined;
    const settingsOf = ({ settings, experiments }: typeof plan) => ({
      ...settings,
      task: experiments.map(({ task }) => task),
    });
    if (earlier) assertSameSettings(settingsOf(plan), settingsOf(earlier.head), out);
    const beforeModel = performance.now();
    const machine = await machineFor({ experiment: plan.settings }, 'model' in given.settings, progress, {
      isEndpointGiven: true,
    });
    const { backend, endpoint } = plan.settings;
    if (endpoint) progress.note(FREE_ANSWERS_ONLY);
    // All of the command counts towards the budget, but a download.
    const findingMs = performance.now() - beforeModel;
    const errand: Errand<Checkup> = {
      earlier: earlier && {
        ...earlier,
        head: { ...earlier.head, settings: { ...earlier.head.settings, backend, endpoint } },
      },
      async begin(loan) {
        const saved = await Checkup.begin(
          loan,
          {
            settings: { ...plan.settings, ...machine.names },
            experiments: plan.experiments.map((own) => ({ ...own, ...machine.names })),
            first: baseline && itemsOf(baseline),
          },
          recipe,
        );
        return {
          ...saved,
          entry: {
            ...saved.entry,
            seconds: Math.min(30 * plan.settings.minutes, (performance.now() - findingMs) / 1000),
          },
        };
      },
      open: (saved) => new Checkup(saved, localProbes),
      statusOf: ({ statusLine }) => statusLine,
      async save(own) {
        for (const warning of answerWarnings(own.results)) progress.note(`Warning: ${warning}`);
        await saveFile(out, out.endsWith('.json') ? checkupText(own) : checkupPage(own, baseline));
        progress.note(`Saved ${out}`);
      },
    };
    return carryOut(errand, machine, ledger, progress).finally(() => machine.close());
  }).finally(() => progress.clear());
  const changes = baseline && changesOf(baseline, checkup);
  await printLine({ ...checkupReport(checkup), changes, regression: changes && regressionOf(changes, checkup) });
  if (changes && !process.exitCode) assertNoRegression(changes, checkup);
}
