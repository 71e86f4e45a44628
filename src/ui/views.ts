export const VIEWS = { run: 'Run a model', train: 'Train a model' };
export type View = keyof typeof VIEWS;

export const addressOf = (view: View) => `#/${view}`;

export function currentView(): View {
  return location.hash === addressOf('train') ? 'train' : 'run';
}
