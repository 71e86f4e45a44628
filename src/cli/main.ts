import { fileURLToPath } from 'node:url';
import { Command, CommanderError } from 'commander';
import * as z from 'zod';
import { version } from '../../package.json';
import { WEBGPU_MEMORY } from '../engine/backend';
import { presetExperiment, PRESETS, type PresetName } from '../experiment/presets';
import { reportOf } from '../experiment/report';
import { parseRunFile } from '../experiment/run-file';
import { messageOf } from '../text/errors';
import { blameInput, InputError } from './errors';
import { findModel } from './find-model';
import { addFlags, experimentFrom, ITEM_FLAGS, RUN_FLAGS } from './flags';
import { hubEndpoint } from './hub-cache';
import { ProgressLine } from './progress';
import { readJson } from './read-input';
import { runExperiment } from './run-command';
import { serveApp } from './server';
import { printItems, printScores, printSolutions } from './task-commands';

/** Fixed, because the browser keeps its cached models by port. */
const DEFAULT_PORT = 4820;
const appDirectory = fileURLToPath(new URL('../app', import.meta.url));

async function serve({ port = String(DEFAULT_PORT), model }: { port?: string; model?: string }): Promise<void> {
  if (!/^\d+$/.test(port) || Number(port) > 65535)
    throw new InputError(`--port is "${port}", but must be from 0 to 65535.`);
  const progress = new ProgressLine();
  const folder = model === undefined ? undefined : await findModel(model, 4, WEBGPU_MEMORY, progress.update);
  progress.clear();
  const { url } = await serveApp({ appDirectory, port: Number(port), hub: hubEndpoint(), folder }).catch(
    (cause: unknown) => {
      if ((cause as NodeJS.ErrnoException).syscall !== 'listen') throw cause;
      throw new InputError(`Port ${port} is in use or not allowed. Choose another with --port.`, { cause });
    },
  );
  console.log(`Lengthwise is at ${url}`);
}

async function run(path: string | undefined, options: { out: string; preset: string }): Promise<void> {
  if (!Object.hasOwn(PRESETS, options.preset)) {
    throw new InputError(`--preset is "${options.preset}", but must be one of ${Object.keys(PRESETS).join(', ')}.`);
  }
  const file = z.looseObject({}).safeParse(path === undefined ? {} : await readJson(path)).data;
  if (!file) throw new InputError(`${path ?? ''} must hold one JSON object of settings.`);
  const experiment = await experimentFrom(presetExperiment(options.preset as PresetName), options, file);
  await runExperiment(experiment, options.out, appDirectory);
}

async function report(path: string): Promise<void> {
  const json = await readJson(path);
  console.log(JSON.stringify(await blameInput(path, () => reportOf(parseRunFile(json)))));
}

const program = new Command('lengthwise')
  .description('Serves the Lengthwise page. The commands work without a window.')
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: () => undefined })
  .enablePositionalOptions()
  .helpCommand(true)
  .option('--port <n>', `the port to listen on (default: ${DEFAULT_PORT})`)
  .option('--model <id|dir>', 'a model to serve with the page, from a folder or the Hub cache');

addFlags(program.command('items').description('print generated items as JSONL'), ITEM_FLAGS).action(
  async (options: Record<string, unknown>) => {
    await printItems(await experimentFrom({ ...presetExperiment('paper'), perCell: 1, instructions: '' }, options));
  },
);
program
  .command('solve <file>')
  .description('find the premises, type and length of each JSONL line')
  .action(printSolutions);
program.command('score <file>').description('score the response of each JSONL line').action(printScores);
addFlags(program.command('run [experiment.json]').description('run an experiment in headless Chromium'), RUN_FLAGS)
  .requiredOption('--out <file>', 'where to save the run')
  .option('--preset <name>', 'what fills in the settings not given: small or paper', 'small')
  .action(run);
program.command('report <run>').description("print a saved run's cells and curves as JSON").action(report);
program.allowExcessArguments().action((options: { port?: string; model?: string }) => {
  if (program.args.length > 0) throw new InputError(`There is no command "${program.args[0]}". See lengthwise --help.`);
  return serve(options);
});

// A reader such as head may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError && error.exitCode === 0)) {
    console.error(
      `lengthwise: ${messageOf(error)
        .replace(/^error: /, '')
        .replace(/\s*[\r\n]\s*/g, ' ')}`,
    );
    process.exitCode = error instanceof InputError || error instanceof CommanderError ? 2 : 1;
  }
}
