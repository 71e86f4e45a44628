/** Every benchmark takes it: our side alone, at its smallest, to show that it still runs. */
export const SMOKE = { smoke: { type: 'boolean', default: false } } as const;

/** Runs the command that the script's first argument names, and exits. */
export async function dispatch(script: string, commands: Record<string, (words: string[]) => Promise<void>>) {
  const [name = '', ...words] = process.argv.slice(2);
  if (Object.hasOwn(commands, name)) await commands[name](words);
  else {
    console.error(`Usage: npm run ${script} -- ${Object.keys(commands).join('|')}`);
    process.exitCode = 2;
  }
  // The runtime's threads would keep the process alive.
  process.exit();
}
