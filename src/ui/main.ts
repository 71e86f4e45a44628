import './no-eval';
import { mount } from 'svelte';
import './app.css';
import { findAdapter } from '../compute/gpu/adapter';
import { DEFAULT_HUB } from '../model/sources/model-id';
import { Host, type Machine } from '../jobs/host';
import type { PageSettings, ServedFolder } from '../jobs/page-settings';
import { browserStore } from '../formats/storage/database';
import App from './App.svelte';
import type { LaterDesks } from './later-desks';
import { live } from './live.svelte';
import { ModelShelf } from './model-shelf.svelte';
import { goOffline } from './offline';
import { Session } from './session.svelte';
import { currentEmbed } from './views';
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
const { offline, idle = false } = settings;
const embed = currentEmbed();
// A frame is isolated only if the page around it is, so a reload would gain it nothing.
if (offline && !embed && import.meta.env.PROD) await goOffline();

const shelf = new ModelShelf(settings);
const machine: Machine = { openEngine: workers.openEngine, find: (...wanted) => shelf.find(...wanted) };
const host = new Host(machine);
host.subscribe(() => void (host.phase ?? shelf.refreshCached()));
const session = new Session(live(host), shelf, idle || embed !== undefined);

let opened: Promise<LaterDesks> | undefined;
const laterDesks = () =>
  (opened ??= import('./later-desks').then(({ openLaterDesks }) => openLaterDesks(session, machine, settings)));

// Awaiting it here would never end, since it imports from this file's bundle.
if (embed)
  void import('./Embed.svelte').then((Embed) =>
    mount(Embed.default, { target: document.body, props: { session, ...embed } }),
  );
else {
  mount(App, { target: document.body, props: { session, laterDesks } });
  void session.recover();
  // Work that was cut off goes on, whichever view is open. Where storage is blocked, there is none.
  void browserStore.list().then(
    (entries) =>
      entries.some(({ kind, status }) => kind !== 'run' && status === 'running') ? laterDesks() : undefined,
    () => undefined,
  );
}
// An embed's address is read once, and it has no other views.
addEventListener('hashchange', () => (embed ?? currentEmbed()) && location.reload());

window.lengthwise = {
  ...workers,
  findAdapter,
  timeRequests: async (...given) => (await import('../jobs/timing/speed')).timeRequests(...given),
  run: (experiment) => session.restartWith(experiment),
  async save() {
    const { savedRunOf } = await import('../formats/saved-run');
    return session.desk.shown && JSON.stringify((await savedRunOf(session.desk.shown, session.draft.position)).file);
  },
};
