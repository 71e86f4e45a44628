import { mount } from 'svelte';
import { DEFAULT_HUB } from '../engine/sources/hub';
import type { HostSettings } from '../experiment/host';
import App from './App.svelte';
import './app.css';
import { pageDriver } from './page-driver';
import { Session } from './session.svelte';

async function hostSettings(): Promise<HostSettings> {
  const given = (await fetch('settings.json')
    .then((response) => response.json())
    .catch(() => ({}))) as Partial<HostSettings>;
  return { hub: DEFAULT_HUB, ...given };
}

const session = new Session(await hostSettings());
mount(App, { target: document.body, props: { session } });
window.lengthwise = pageDriver(session);
