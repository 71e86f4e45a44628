/** The files of one checkpoint, wherever they are. */
export interface ModelFiles {
  name: string;
  /** The Hub commit, where it is known. */
  revision?: string;
  sizes: Map<string, number>;
  /** The whole file, or at least its first `bytes`. The caller may cancel the stream early. */
  open(file: string, bytes?: number): Promise<ReadableStream<Uint8Array>>;
}

export function blobFiles(name: string, blobs: Record<string, Blob>): ModelFiles {
  return {
    name,
    sizes: new Map(Object.entries(blobs).map(([file, blob]) => [file, blob.size])),
    open: (file, bytes) => Promise.resolve(blobs[file].slice(0, bytes).stream()),
  };
}

export function blobsOf(files: Record<string, Uint8Array<ArrayBuffer>>): Record<string, Blob> {
  return Object.fromEntries(Object.entries(files).map(([file, bytes]) => [file, new Blob([bytes])]));
}

/** Reads exact numbers of bytes from a file. */
export class ByteReader {
  private unread: Uint8Array = new Uint8Array();

  private constructor(
    private readonly file: string,
    private readonly reader: ReadableStreamDefaultReader<Uint8Array>,
    private readonly onBytes?: (count: number) => void,
  ) {}

  /** Calls `use` with a reader, and closes the file afterwards. */
  static async over<T>(
    files: ModelFiles,
    file: string,
    options: { bytes?: number; onBytes?: (count: number) => void },
    use: (reader: ByteReader) => Promise<T>,
  ): Promise<T> {
    const reader = (await files.open(file, options.bytes)).getReader();
    try {
      return await use(new ByteReader(file, reader, options.onBytes));
    } finally {
      reader.cancel().catch(() => undefined);
    }
  }

  async read(count: number): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(count);
    for (let filled = 0; filled < count;) {
      const piece = await this.next(count - filled);
      bytes.set(piece, filled);
      filled += piece.length;
    }
    return bytes;
  }

  async skip(count: number): Promise<void> {
    for (let left = count; left > 0;) left -= (await this.next(left)).length;
  }

  private async next(most: number): Promise<Uint8Array> {
    if (this.unread.length === 0) {
      const { value } = await this.reader.read().catch((cause: unknown) => {
        throw new Error(`Reading ${this.file} broke off. Check the connection, and try again.`, { cause });
      });
      if (!value) throw new Error(`${this.file} ends early. Fetch it again.`);
      this.unread = value;
      this.onBytes?.(value.length);
    }
    const piece = this.unread.subarray(0, most);
    this.unread = this.unread.subarray(piece.length);
    return piece;
  }
}

export async function readText(files: ModelFiles, file: string, onBytes?: (count: number) => void): Promise<string> {
  const bytes = await ByteReader.over(files, file, { onBytes }, (reader) => reader.read(files.sizes.get(file) ?? 0));
  // Windows PowerShell saves edited files as UTF-16.
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
}
