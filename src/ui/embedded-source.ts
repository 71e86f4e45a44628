import type { ModelSource } from '../model/sources/source';

const URLS = import.meta.glob<string>(['../../models/*/*', '!**/recipe.json'], {
  eager: true,
  query: '?url&no-inline',
  import: 'default',
});

/** A loaded model is known by its files, so fetching them again would also start the engine again. */
const fetched = new Map<string, ModelSource>();

export async function embeddedSource(name: string): Promise<ModelSource> {
  const source = fetched.get(name) ?? (await fetchSource(name));
  fetched.set(name, source);
  return source;
}

async function fetchSource(name: string): Promise<ModelSource> {
  const folder = `../../models/${name}/`;
  const fetchFile = async ([path, url]: [string, string]) => {
    const response = await fetch(url).catch(() => undefined);
    if (!response?.ok) throw new Error(`The page could not fetch its model ${name}. Reload the page.`);
    return [path.slice(folder.length), await response.blob()] as const;
  };
  const files = await Promise.all(
    Object.entries(URLS)
      .filter(([path]) => path.startsWith(folder))
      .map(fetchFile),
  );
  return { kind: 'folder', name, files: Object.fromEntries(files) };
}
