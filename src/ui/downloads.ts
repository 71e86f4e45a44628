/** Long enough for a browser to have started saving. */
const KEEP_URL_MS = 60_000;

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}

/** As a zip that unpacks to a folder. */
export async function downloadFolder(name: string, files: Record<string, Blob>): Promise<void> {
  const { zipSync } = await import('fflate');
  const entries = await Promise.all(
    Object.entries(files).map(
      async ([file, blob]) => [`${name}/${file}`, new Uint8Array(await blob.arrayBuffer())] as const,
    ),
  );
  // Weights hardly compress.
  download(`${name}.zip`, new Blob([zipSync(Object.fromEntries(entries), { level: 0 })], { type: 'application/zip' }));
}
