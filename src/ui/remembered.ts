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
