import { Command, CommanderError, Option } from 'commander';
import { BOARD_METHODS, BOARD_TASKS } from '../experiments/board';
import { APP_VERSION } from '../formats/versioned';
import { ANSWER_KEYS } from '../tasks/questions/files/options';
import { ROLES } from '../tasks/questions/files/role-names';
import { messageOf } from '../text/errors';
import { bundleCommand } from './bundle-command';
import { checkCommand } from './check-command';
import { InputError, Interrupted } from './errors';
import { findToServe } from './find-model';
import {
  addFlags,
  CHECK_FLAGS,
  flagName,
  ITEM_FLAGS,
  LAB_FLAGS,
  READ_FLAGS,
  RUN_FLAGS,
  STUDY_FLAGS,
  TRAIN_FLAGS,
  TRAINING_SET_FLAGS,
  TUNE_FLAGS,
  EXPLAIN_FLAGS,
  EXPORT_FLAGS,
} from './flags';
import { hubEndpoint } from './hub-cache';
import { APP_DIRECTORY } from './installed';
import { explainCommand } from './explain-command';
import { labCommand } from './lab-command';
import { ProgressLine } from './progress';
import { printDataset } from './question-file';
import { readCommand } from './read-command';
import { runCommand } from './run-command';
import {
  EXPORT_KINDS,
  exportRun,
  FIGURES,
  exportTask,
  importRuns,
  mergeRuns,
  printComparison,
  printReport,
} from './run-file-commands';
import { DEFAULT_PRESET } from './run-settings';
import { serveApp } from './server';
import { studyCommand } from './study-command';
import { printItems, printScores, printSolutions, printTrainingSet } from './task-commands';
import { trainCommand } from './train-command';
import { tuneCommand } from './tune-command';

/** Fixed, because the browser keeps its cached models by port. */
const DEFAULT_PORT = 4820;

const QUESTIONS_OPTION = ['--with-questions', "put a question file's questions in the model's folder"] as const;

interface ServeOptions {
  port?: string;
  model?: string;
  adapter?: string;
}

async function serve({ port = String(DEFAULT_PORT), model, adapter }: ServeOptions): Promise<void> {
  if (!/^\d+$/.test(port) || Number(port) > 65535)
    throw new InputError(`--port is "${port}", but must be from 0 to 65535.`);
  const progress = new ProgressLine();
  const served = await findToServe({ model, adapter }, progress.update);
  progress.clear();
  const { url } = await serveApp({
    appDirectory: APP_DIRECTORY,
    port: Number(port),
    hub: hubEndpoint(),
    ...served,
  }).catch((cause: unknown) => {
    if ((cause as NodeJS.ErrnoException).syscall !== 'listen') throw cause;
    throw new InputError(`Port ${port} is in use or not allowed. Choose another with --port.`, { cause });
  });
  console.log(`Lengthwise is at ${url}`);
}

const PRESET_OPTION = [
  '--preset <name>',
  'what fills in the settings not given: small or paper',
  DEFAULT_PRESET,
] as const;

const ITEMS_OPTION = ['--items <file>', 'fixed premise-selection items to ask, in place of generated ones'] as const;

const JOBS_OPTION = ['--jobs <n>', 'how many tiny models to train at a time (default: one a core)'] as const;
const program = new Command('lengthwise')
  .description('Serves the Lengthwise page. The commands work without a window.')
  .version(APP_VERSION)
  .exitOverride()
  .configureOutput({ outputError: () => undefined })
  .enablePositionalOptions()
  .helpCommand(true)
  .option('--port <n>', `the port to listen on (default: ${DEFAULT_PORT})`)
  .option('--model <id|dir>', 'a model to serve with the page, from a folder or the Hub cache')
  .option('--adapter <id|dir>', 'a PEFT LoRA adapter to serve with it');

/** A command that runs a job. Repeated, it goes on with what is unfinished. */
function jobCommand(usage: string): Command {
  return program
    .command(usage)
    .option('--restart', 'give up the earlier work of --out, and begin again')
    .addOption(new Option('--resume', 'go on with it, as by default; run then needs no settings').conflicts('restart'));
}

addFlags(program.command('items').description('print generated items as JSONL'), ITEM_FLAGS).action(printItems);
program.command('solve <file>').description('solve the problem of each JSONL line').action(printSolutions);
program.command('score <file>').description('score the response of each JSONL line').action(printScores);
addFlags(jobCommand('run [experiment.json]').description('run an experiment'), RUN_FLAGS)
  .requiredOption('--out <file>', 'where to save the run')
  .option(...PRESET_OPTION)
  .option(...ITEMS_OPTION)
  .option('--shard <i/n>', 'run one of n parts, for merge to join')
  .option('--activations', 'save the activations in the file too')
  .option('--min-accuracy <x>', 'exit 1 if accuracy is under this share, such as 0.8')
  .action(runCommand);
addFlags(jobCommand('check').description("find every task's breaking length within a time budget"), CHECK_FLAGS)
  .requiredOption('--out <file>', 'the HTML page to write, or with .json its data alone')
  .option('--task <names|files...>', 'check these, and not all the built-in tasks')
  .option('--against <file>', 'an earlier checkup; exit 1 unless this one is shown to be no worse')
  .action(checkCommand);

addFlags(jobCommand('train [recipe.json]').description('train a tiny model from nothing'), TRAIN_FLAGS)
  .requiredOption('--out <dir>', 'the folder to write the model to')
  .option(...QUESTIONS_OPTION)
  .option(...JOBS_OPTION)
  .action(trainCommand);
addFlags(jobCommand('tune [experiment.json]').description('fine-tune a pretrained model with LoRA'), TUNE_FLAGS)
  .requiredOption('--out <dir>', 'the folder to write the PEFT adapter to')
  .option('--preset <name>', 'premise selection on small or paper bases, short-to-long')
  .option(...QUESTIONS_OPTION)
  .action(tuneCommand);
addFlags(
  jobCommand('study <file|board|atlas|paper>').description('run or resume a study: tasks × methods × seeds'),
  STUDY_FLAGS,
)
  .requiredOption('--out <file>', 'where to save it')
  .option('--tasks <names>', `a board's rows: ${Object.keys(BOARD_TASKS).join(', ')}, or your own files`)
  .option('--methods <names>', `a board's columns: ${Object.keys(BOARD_METHODS).join(', ')}, or your own modules`)
  .option('--scale <name>', "the paper study's size: tiny, small or paper")
  .option('--forecast', 'say what it would cost on this device, and stop')
  .option(...QUESTIONS_OPTION)
  .option(...JOBS_OPTION)
  .action(studyCommand);
addFlags(
  program.command('training-set [experiment.json]').description("print a regime's training set as JSONL for TRL"),
  TRAINING_SET_FLAGS,
)
  .option(...PRESET_OPTION)
  .action(printTrainingSet);
const dataset = program
  .command('dataset <file>')
  .description('print a question file as the lab reads it, as JSONL')
  .option('--preset <name>', "read it in a public set's own layout")
  .option('--skip-bad-rows', 'leave out the rows that cannot be read, and name them')
  .option('--header <line>', 'the line that names the columns, or none')
  .option('--encoding <name>', 'such as utf-8, windows-1250, gbk or shift_jis')
  .option('--answer-key <way>', `how an answer names its option: ${Object.keys(ANSWER_KEYS).join(', ')}`)
  .option('--lists <kind>', 'what a list of answers is: answer (the answer itself), aliases, or all (each is needed)')
  .option('--needs-all', 'the same as --lists all')
  .action(printDataset);
for (const role of ROLES) dataset.option(`${flagName(role)} <columns>`, 'the columns for this, in place of the guess');
addFlags(jobCommand('lab [sets...]').description('run the probe lab'), LAB_FLAGS)
  .requiredOption('--out <file>', 'where to save the results')
  .option('--axis <name>', "the transfer matrix's: set, type or length")
  .option('--scope <set>', 'the one set for the map, and for a matrix of types or lengths')
  .option('--skip-bad-rows', 'go on without rows that cannot be read or are too long, and name them')
  .action(labCommand);
program
  .command('report <file>')
  .description('print the figures of a run, a checkup, a study, a lab file or a journal as JSON')
  .action(printReport);
addFlags(
  program
    .command('explain <run>')
    .description("print where a run's answers go wrong, and what its model's tokens hold"),
  EXPLAIN_FLAGS,
)
  .option('--label <name>', "probe this one of the task's labels, and not all")
  .option('--labels <file>', 'probe labels of your own')
  .action(explainCommand);
addFlags(
  program
    .command('read [text]')
    .description("print a model's loss by position over a long text, or set two loads side by side"),
  READ_FLAGS,
)
  .option('--tokens <n>', 'how many tokens to read', '2048')
  .option('--against-bits <n>', 'compare with the model at these bits')
  .option('--against <id|dir>', 'compare with these weights of the same model')
  .option('--out <file>', 'where to write the figure, as SVG')
  .action(readCommand);
program
  .command('merge <runs...>')
  .description('join the shards of a run')
  .requiredOption('--out <file>', 'where to save the whole run')
  .option('--activations', 'save the activations in the file too')
  .option('--min-accuracy <x>', 'exit 1 if accuracy is under this share')
  .action(mergeRuns);
program
  .command('compare <runs...>')
  .description('print the difference of two runs or checkups, or of two settings over several seeds, as JSON')
  .option('--fail-on-regression', 'exit 1 unless the second checkup is shown to be no worse')
  .option('--measure <name>', 'exact, f1 or an error label', 'exact')
  .action(printComparison);
program
  .command('export <run>')
  .description('write a run or a study as CSV, safetensors, LaTeX, an HTML report or a figure')
  .option('--figure <name>', `the SVG's: ${FIGURES.join(', ')}`, FIGURES[0])
  .requiredOption('--as <kind>', EXPORT_KINDS.join(', '))
  .requiredOption('--out <file>', 'where to write it')
  .action(exportRun);
addFlags(
  program.command('export-task [experiment.json]').description('write an experiment as an lm-eval task'),
  EXPORT_FLAGS,
)
  .requiredOption('--out <dir>', 'the folder to write the task to')
  .option(...PRESET_OPTION)
  .option(...ITEMS_OPTION)
  .action(exportTask);
program
  .command('import <file>')
  .description("make run files of items with responses, lm-eval's logged samples, or the paper's results")
  .requiredOption('--out <file|dir>', 'a file ending in .json for one run, or else a folder')
  .option('--model <name>', 'the model that answered, where the file does not say')
  .option('--task <file>', 'the own task that the items are of, for the names of its types')
  .option('--all', "also the variants that the paper's heatmaps leave out")
  .action(importRuns);
program
  .command('bundle')
  .description('write one folder with the page and a model, for a class with no network')
  .requiredOption('--out <dir>', 'a new folder')
  .option('--model <id|dir>', 'a model to put in it, besides the built-in ones')
  .action(bundleCommand);
program.allowExcessArguments().action((options: ServeOptions) => {
  if (program.args.length > 0) throw new InputError(`There is no command "${program.args[0]}". See lengthwise --help.`);
  return serve(options);
});

// A reader such as head may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});
// Nobody may be reading the progress any more, and the work must still be finished and saved.
process.stderr.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError && error.exitCode === 0)) {
    console.error(
      `lengthwise: ${messageOf(error)
        .replace(/^error: /, '')
        .replace(/\s*[\r\n]\s*/g, ' ')}`,
    );
    if (!(error instanceof Interrupted))
      process.exitCode = error instanceof InputError || error instanceof CommanderError ? 2 : 1;
  }
}
