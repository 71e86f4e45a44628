import { tryJson } from '../text/records';

/** Small settings in web storage. Where that is blocked, they last until the page is left. */
function remembered(storage: () => Storage) {
  const attempt = <T>(use: (store: Storage) => T): T | undefined => {
    try {
      return use(storage());
    } catch {
      return undefined;
    }
  };
  return {
    get: (key: string) => attempt((store) => store.getItem(`lengthwise-${key}`) ?? undefined),
    set: (key: string, value = '') => attempt((store) => store.setItem(`lengthwise-${key}`, value)),
  };
}

export const inTab = remembered(() => sessionStorage);
export const inBrowser = remembered(() => localStorage);

/** What `keepInTab` last wrote. */
export const recall = (key: string): unknown => tryJson(inTab.get(key) ?? '');

/** For state that a reload must not lose. Typed arrays come back as plain ones. */
export function keepInTab(key: string, value: unknown): void {
  // Where the new value is too large to store, the old one must not pass for it.
  inTab.set(key);
  inTab.set(
    key,
    JSON.stringify(value, (_, part: unknown) => (part instanceof Float32Array ? [...part] : part)),
  );
}
