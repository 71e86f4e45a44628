import './no-eval';
import { mount } from 'svelte';
import './app.css';
import { findAdapter } from '../compute/gpu/adapter';
import { DEFAULT_HUB } from '../model/sources/hub';
import { Host, type Machine } from '../runs/host';
import type { PageSettings, ServedFolder } from '../runs/page-settings';
import { timeRequests } from '../runs/timing/speed';
import App from './App.svelte';
import { LabSession } from './lab/lab-session.svelte';
import { SetShelf } from './lab/set-shelf.svelte';
import { live } from './live.svelte';
import { ModelShelf } from './model-shelf.svelte';
import { goOffline } from './offline';
import { PageDesk } from './page-desk.svelte';
import { ItemShelf } from './runs/item-shelf.svelte';
import { Session } from './session.svelte';
import { TrainingSession } from './train/training-session.svelte';
import { workers } from './workers';

async function pageSettings(): Promise<PageSettings> {
  const given = (await fetch('settings.json')
    .then((response) => response.json())
    .catch(() => ({}))) as Partial<PageSettings>;
  // A worker would read a relative address against its own script's.
  const whole = (served?: ServedFolder) => served && { ...served, url: new URL(served.url, location.href).href };
  return { hub: DEFAULT_HUB, ...given, folder: whole(given.folder), adapter: whole(given.adapter) };
}

const settings = await pageSettings();
const { offline, idle = false, questionHosts } = settings;
if (offline && import.meta.env.PROD) await goOffline();

const shelf = new ModelShelf(settings);
const machine: Machine = { openEngine: workers.openEngine, find: (...wanted) => shelf.find(...wanted) };
const host = new Host(machine);
host.subscribe(() => void (host.phase ?? shelf.refreshCached()));
const session = new Session(live(host), shelf, new ItemShelf(), idle);
const lab = new LabSession(session, new SetShelf(questionHosts), idle);
const training = new TrainingSession(session, machine, idle);
mount(App, { target: document.body, props: { session, training, lab } });
for (const desk of PageDesk.byKind.values()) void desk.recover();

window.lengthwise = {
  ...workers,
  findAdapter,
  timeRequests,
  run: (experiment) => session.restartWith(experiment),
  async save() {
    const { savedRunOf } = await import('../formats/saved-run');
    return session.desk.shown && JSON.stringify((await savedRunOf(session.desk.shown, session.draft.position)).file);
  },
};
