export const DEFAULT_HUB = 'https://huggingface.co';

/** `owner/name`, and for one of a repository's GGUF or ONNX files a tag, as llama.cpp has it: `owner/name:Q4_K_M`. */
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
