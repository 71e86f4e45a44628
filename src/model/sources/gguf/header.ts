import { messageOf } from '../../../text/errors';
import { readRange, type ModelFiles } from '../files';

export interface GgufTensor {
  name: string;
  /** Such as Q8_0. */
  type: string;
  rows: number;
  columns: number;
  file: string;
  /** From the start of the file. */
  start: number;
}

export interface GgufHeader {
  metadata: Record<string, unknown>;
  /** Such as Q4_K_M, where the file says. */
  fileType?: string;
  tensors: GgufTensor[];
}

/** It fetches the header alone. */
export async function readGgufHeader(files: ModelFiles, file: string): Promise<GgufHeader> {
  const { gguf, GGMLFileQuantizationType, GGMLQuantizationType } = await import('@huggingface/gguf');
  const size = files.sizes.get(file) ?? 0;
  let failure: Error | undefined;
  // The parser wants an address, and asks for ranges of it. It is never fetched.
  const serve: typeof fetch = async (_, init) => {
    const [start, last] = (new Headers(init?.headers).get('Range') ?? '').slice('bytes='.length).split('-').map(Number);
    const range = start < size ? readRange(files, file, start, Math.min(size, last + 1)) : Promise.resolve(null);
    return new Response(await range.catch((error: unknown) => Promise.reject((failure = error as Error))));
  };
  const { metadata, tensorInfos, tensorDataOffset, littleEndian } = await gguf('https://lengthwise.invalid/', {
    fetch: serve,
  }).catch((cause: unknown) => {
    const hint = size < 1024 ? 'It may be a Git LFS pointer: run "git lfs pull" in the folder.' : 'Fetch it again.';
    throw failure ?? new Error(`${file} is not a whole GGUF file (${messageOf(cause)}). ${hint}`, { cause });
  });
  const bytes = Number(tensorDataOffset);
  if (bytes > size) throw new Error(`${file} is cut short at ${size} bytes. Fetch it again.`);
  if (!littleEndian) throw new Error(`${file} is big-endian, which is not supported.`);
  const tensors = tensorInfos.map(({ name, dtype, shape, offset }) => ({
    name,
    type: (GGMLQuantizationType[dtype] as string | undefined) ?? `type ${dtype}`,
    rows: shape.slice(1).reduce((product, length) => product * Number(length), 1),
    columns: Number(shape[0]),
    file,
    start: bytes + Number(offset),
  }));
  const entries: GgufHeader['metadata'] = { ...metadata };
  return { metadata: entries, fileType: GGMLFileQuantizationType[Number(entries['general.file_type'])], tensors };
}
