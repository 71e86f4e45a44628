// Keeps the app for use offline, and adds the headers that threads need, which a plain host does not send.
const { scope } = self.registration;
const CACHE = `lengthwise-app ${scope}`;
/** These keep their names from one release to the next. An asset's name holds its hash. */
const SHELL = ['', 'settings.json', 'icon.svg'].map((name) => scope + name);
/** A network that neither answers nor fails counts as none. */
const PATIENCE_MS = 4000;

function isolated(response) {
  if (response.status === 0) return response;
  const headers = new Headers(response.headers);
  headers.set('Cross-Origin-Opener-Policy', 'same-origin');
  headers.set('Cross-Origin-Embedder-Policy', 'require-corp');
  return new Response(response.body, { status: response.status, statusText: response.statusText, headers });
}

const kept = (url) => caches.match(url, { cacheName: CACHE, ignoreVary: true }).catch(() => undefined);

async function shellFile(request, url) {
  const copy = await kept(url);
  if (!copy) return fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([fetch(request).catch(() => undefined), late]);
  return fresh && fresh.status < 500 ? fresh : copy;
}

async function asset(event, url) {
  const copy = await kept(url);
  if (copy) return copy;
  const fresh = await fetch(event.request);
  // A login page may answer for any file.
  if (fresh.status === 200 && !fresh.headers.get('Content-Type')?.includes('text/html')) {
    const twin = fresh.clone();
    event.waitUntil(
      caches
        .open(CACHE)
        .then((cache) => cache.put(url, twin))
        .catch(() => undefined),
    );
  }
  return fresh;
}

/** The shell goes in last, so that a kept page always has all its assets. */
async function keepRelease() {
  const fetchFresh = (url) => fetch(url, { cache: 'no-cache' });
  const [list, ...shell] = await Promise.all([`${scope}files.json`, ...SHELL].map(fetchFresh));
  if (!shell.every(({ ok }) => ok)) return;
  const { always, onDemand } = await list.json();
  const cache = await caches.open(CACHE);
  const held = (await cache.keys()).map(({ url }) => url);
  await cache.addAll(always.map((name) => scope + name).filter((url) => !held.includes(url)));
  await Promise.all(SHELL.map((url, index) => cache.put(url, shell[index])));
  const current = [...SHELL, ...[...always, ...onDemand].map((name) => scope + name)];
  await Promise.all(held.filter((url) => !current.includes(url)).map((url) => cache.delete(url)));
}

self.addEventListener('install', () => self.skipWaiting());
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
self.addEventListener('message', (event) => event.waitUntil(keepRelease().catch(() => undefined)));
self.addEventListener('fetch', (event) => {
  const url = event.request.url.replace(/[?#].*/, '').replace(/\/index\.html$/, '/');
  if (SHELL.includes(url)) event.respondWith(shellFile(event.request, url).then(isolated));
  else if (url.startsWith(`${scope}assets/`)) event.respondWith(asset(event, url).then(isolated));
});
