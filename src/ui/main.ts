import './no-eval';
import { mount } from 'svelte';
import { DEFAULT_HUB } from '../model/sources/hub';
import type { HostSettings, ServedFolder } from '../runs/page-settings';
import App from './App.svelte';
import './app.css';
import { LabSession } from './lab/lab-session.svelte';
import { SetShelf } from './lab/set-shelf.svelte';
import { ModelShelf } from './model-shelf.svelte';
import { goOffline } from './offline';
import { pageDriver } from './page-driver';
import { ItemShelf } from './runs/item-shelf.svelte';
import { Session } from './session.svelte';
import { TrainingSession } from './train/training-session.svelte';

async function hostSettings(): Promise<HostSettings> {
  const given = (await fetch('settings.json')
    .then((response) => response.json())
    .catch(() => ({}))) as Partial<HostSettings>;
  // A worker would read a relative address against its own script's.
  const whole = (served?: ServedFolder) => served && { ...served, url: new URL(served.url, location.href).href };
  return { hub: DEFAULT_HUB, ...given, folder: whole(given.folder), adapter: whole(given.adapter) };
}

const host = await hostSettings();
if (host.offline && import.meta.env.PROD) await goOffline();
const shelf = new ModelShelf(host);
const session = new Session(shelf, new ItemShelf(), !host.idle);
const training = new TrainingSession(shelf);
const lab = new LabSession(session, new SetShelf(host.questionHosts), !host.idle);
mount(App, { target: document.body, props: { session, training, lab } });
window.lengthwise = pageDriver(session, training, lab);
