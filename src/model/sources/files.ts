import type { Matrix } from '../../compute/matrix';
import { Silence } from '../../net/fetch';
import type { ModelDocuments } from '../documents';
import type { Layout } from '../weights';
import { Passing } from './refusals';

export const WEIGHTS_FILE = 'model.safetensors';

/** Where an ONNX export keeps its graphs. No other folder within a model's is read. */
export const ONNX_FOLDER = 'onnx';

/** The files of a folder that a checkpoint or an adapter may need. */
export const CHECKPOINT_FILE = /^[^.].*\.(json|jinja|safetensors|gguf|onnx|onnx_data(_\d+)?)$/i;

export type OnBytes = (count: number) => void;
export type PutMatrix = (name: string, matrix: Matrix) => Promise<void> | void;

/** A model whose tensors can be read one by one, so that they are never all in the tab at once. */
export interface WeightStream {
  name: string;
  revision?: string;
  layout: Layout;
  /** The type of a GGUF file whose weights are coarser than 8 bits. */
  quantization?: string;
  /** The model that a GGUF file was made from, where its repository says. */
  original?: string;
  /** What its user should know of how it was read. */
  notes?: string[];
  read: (put: PutMatrix, onBytes?: OnBytes) => Promise<ModelDocuments>;
}

/** With the files that it reads, and how many bytes of them. */
export interface FileStream extends WeightStream {
  files: string[];
  bytes: number;
}

/** From `start`, up to but not including `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

/** The files of one checkpoint, wherever they are. */
export interface ModelFiles {
  name: string;
  /** The Hub commit, where it is known. */
  revision?: string;
  /** The model that its card says it was made from. */
  original?: string;
  sizes: Map<string, number>;
  /** The whole file, or at least a range of it, from the range's start. The caller may cancel the stream early. */
  open(file: string, range?: ByteRange): Promise<ReadableStream<Uint8Array>>;
}

export function blobFiles(name: string, blobs: Record<string, Blob>): ModelFiles {
  return {
    name,
    sizes: new Map(Object.entries(blobs).map(([file, blob]) => [file, blob.size])),
    open: (file, range) => Promise.resolve(blobs[file].slice(range?.start, range?.end).stream()),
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
    private readonly onBytes?: OnBytes,
  ) {}

  /** Calls `use` with a reader. A whole file is then read to its end, where a download is verified. */
  static async over<T>(
    files: ModelFiles,
    file: string,
    options: { range?: ByteRange; onBytes?: OnBytes },
    use: (reader: ByteReader) => Promise<T>,
  ): Promise<T> {
    const reader = (await files.open(file, options.range)).getReader();
    try {
      const bytes = new ByteReader(file, reader, options.onBytes);
      const made = await use(bytes);
      while (!options.range && (await bytes.refill()));
      return made;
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

  /** False at the end of the file. */
  private async refill(): Promise<boolean> {
    const { value } = await this.reader.read().catch((cause: unknown) => {
      // A download's own errors already name their cause. The platform's have names such as TypeError.
      if (cause instanceof Error && cause.name === 'Error' && !(cause instanceof Silence)) throw cause;
      throw new Passing(`Reading ${this.file} broke off. Check the connection, and try again.`, { cause });
    });
    this.unread = value ?? new Uint8Array();
    this.onBytes?.(this.unread.length);
    return value !== undefined;
  }

  private async next(most: number): Promise<Uint8Array> {
    if (this.unread.length === 0 && !(await this.refill())) throw new Error(`${this.file} ends early. Fetch it again.`);
    const piece = this.unread.subarray(0, most);
    this.unread = this.unread.subarray(piece.length);
    return piece;
  }
}

export function readRange(files: ModelFiles, file: string, start: number, end: number) {
  return ByteReader.over(files, file, { range: { start, end } }, (reader) => reader.read(end - start));
}

export function readWhole(files: ModelFiles, file: string, onBytes?: OnBytes) {
  return ByteReader.over(files, file, { onBytes }, (reader) => reader.read(files.sizes.get(file) ?? 0));
}

/** By its first bytes, since Ollama keeps such a file under its hash. */
export async function isGguf(files: ModelFiles, file: string): Promise<boolean> {
  if ((files.sizes.get(file) ?? 0) < 4) return false;
  return new TextDecoder().decode(await readRange(files, file, 0, 4)) === 'GGUF';
}

/** In a folder that names no model: each GGUF file, by the name that it lacks. */
export async function unnamedGgufs(files: ModelFiles): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  const names = [...files.sizes.keys()];
  if (names.some((file) => /^(adapter_)?config\.json$|\.gguf$/i.test(file))) return found;
  for (const file of names) if (await isGguf(files, file)) found.set(`${file}.gguf`, file);
  return found;
}

export async function readText(files: ModelFiles, file: string, onBytes?: OnBytes): Promise<string> {
  return textOf(await readWhole(files, file, onBytes));
}

export function textOf(bytes: Uint8Array): string {
  // Windows PowerShell saves edited files as UTF-16.
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
}
