import { inTab } from './remembered';

/** A browser that blocks service workers may never say so. */
const PATIENCE_MS = 2000;

/**
 * Starts the service worker. Where the host has not isolated the page, the first visit loads it again through that
 * worker, before anything is drawn, and then this never resolves.
 */
export async function goOffline(): Promise<void> {
  const { serviceWorker } = navigator as Partial<Navigator>;
  if (!serviceWorker) return;
  const ready = serviceWorker.register('service-worker.js').then(
    () => serviceWorker.ready,
    () => undefined,
  );
  if (!crossOriginIsolated && !inTab.get('reloaded')) {
    inTab.set('reloaded', 'yes');
    const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    // Without the note in storage, it could reload for ever.
    if ((await Promise.race([ready, late])) && inTab.get('reloaded')) return new Promise(() => location.reload());
  }
  if (crossOriginIsolated) inTab.set('reloaded');
  void ready.then((registration) => registration?.active?.postMessage('keep'));
}
