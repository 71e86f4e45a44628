import type { ModelFiles } from './files';

const SPLIT = /-\d{5}-of-(\d{5})(?=\.gguf$)/i;

/** `owner/name`, and for one of a repository's GGUF files a tag, as llama.cpp has it: `owner/name:Q4_K_M`. */
export function isHubId(text: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*(:\w[\w.-]*)?$/.test(text);
}

export function splitHubId(id: string): { repository: string; tag?: string } {
  const [repository, ...tag] = id.split(':');
  return { repository, tag: tag.at(0) };
}

/** The id and commit of a snapshot in the Hub cache, from the folders that lead to it. */
export function snapshotAt(path: string[]): { name: string; revision: string } | undefined {
  const [, owner, name, revision] = /models--([^/]+?)--([^/]+)\/snapshots\/([0-9a-f]{40})$/.exec(path.join('/')) ?? [];
  return revision ? { name: `${owner}/${name}`, revision } : undefined;
}

export function ggufFiles({ sizes }: Pick<ModelFiles, 'sizes'>): string[] {
  return [...sizes.keys()].filter((file) => /^[^.].*\.gguf$/i.test(file)).sort();
}

/** A GGUF file's name without its part number, its count of parts if it is split, and its type if the name tells it. */
export function readGgufName(file: string): { whole: string; parts?: number; label?: string } {
  const whole = file.replace(SPLIT, '');
  const label = /(?:^|[-._])([it]?q\d\w*|b?fp?\d\d)\.gguf$/i.exec(whole)?.[1].toUpperCase();
  return { whole, parts: Number(SPLIT.exec(file)?.[1]) || undefined, label };
}

/** Only the GGUF file that the tag names, by its type or by its name, with all its parts. */
export function taggedFiles<Files extends ModelFiles>(files: Files, tag: string | undefined): Files {
  if (tag === undefined) return files;
  const named = ggufFiles(files).map((file) => ({ file, ...readGgufName(file) }));
  const wanted = named.filter(({ whole, label }) => label === tag.toUpperCase() || whole === readGgufName(tag).whole);
  if (wanted.length === 0) {
    const others = [...new Set(named.map(({ whole, label }) => label ?? whole))];
    throw new Error(
      `It has no GGUF file ${tag}. ${others.length > 0 ? `It has ${others.join(', ')}.` : 'Leave out the tag.'}`,
    );
  }
  return { ...files, sizes: new Map([...files.sizes].filter(([file]) => wanted.some((own) => own.file === file))) };
}
