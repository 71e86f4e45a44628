import { cacheUrl, stashName } from './cache-index';
import type { Stash } from './download';

/** A piece is written once it is this large, or this old. */
const PIECE = { bytes: 8e6, milliseconds: 500 };
/** Smaller files are quicker to fetch again than to keep. */
const LEAST_BYTES = 100e3;

/** A model's unfinished files in Cache Storage, in pieces named by hash and offset. Storage that refuses is left alone. */
export class DownloadStash {
  private isUsable = typeof caches !== 'undefined';
  private readonly name: string;

  constructor(model: string) {
    this.name = stashName(model);
  }

  /** Frees its room for good. */
  async abandon(): Promise<void> {
    const wasUsable = this.isUsable;
    this.isUsable = false;
    if (wasUsable) await caches.delete(this.name).catch(() => false);
  }

  of(hash: string, size: number): Stash | undefined {
    if (size < LEAST_BYTES) return undefined;
    const { name } = this;
    let offset = 0;
    let pendingBytes = 0;
    let writtenAt = performance.now();
    const pending: Uint8Array[] = [];
    const url = () => cacheUrl(`${hash}/${offset}`);
    const stored = async () =>
      this.isUsable ? (await caches.match(url(), { cacheName: name }))?.arrayBuffer() : undefined;
    const write = async () => {
      const key = url();
      const piece = new Blob(pending.splice(0) as BlobPart[]);
      offset = offset + piece.size;
      pendingBytes = 0;
      writtenAt = performance.now();
      if (!this.isUsable || piece.size === 0) return;
      await caches
        .open(name)
        .then((cache) => cache.put(key, new Response(piece)))
        .catch(() => this.abandon());
    };
    return {
      async *replay() {
        for (let piece; (piece = await stored().catch(() => undefined))?.byteLength; offset += piece.byteLength) {
          yield new Uint8Array(piece);
        }
      },
      async append(bytes) {
        pending.push(bytes);
        pendingBytes += bytes.length;
        if (pendingBytes >= PIECE.bytes || performance.now() - writtenAt >= PIECE.milliseconds) await write();
      },
      close: write,
      discard: () => this.abandon(),
    };
  }
}
