import { readRange, type ModelFiles } from './files';

/** Where a tensor's bytes are. */
export interface Stretch {
  file: string;
  start: number;
  end: number;
}

const SAMPLE_BYTES = 2 ** 16;
/** Added tokens, the likeliest rows to be trained alone, are among the last few hundred. */
const TAIL_BYTES = 2 ** 21;

/** Some publishers store a tied head a second time. Samples of both tell, before either is fetched. */
export async function repeatsEmbedding(files: ModelFiles, embedding: Stretch, head: Stretch): Promise<boolean> {
  const size = head.end - head.start;
  if (size !== embedding.end - embedding.start) return false;
  const middle = Math.floor(size / 2);
  const samples =
    size > TAIL_BYTES
      ? [
          [0, SAMPLE_BYTES],
          [middle, middle + SAMPLE_BYTES],
          [size - TAIL_BYTES, size],
        ]
      : [[0, size]];
  const alike = samples.map(async ([from, to]) => {
    const [first, second] = await Promise.all(
      [embedding, head].map(({ file, start }) => readRange(files, file, start + from, start + to)),
    );
    return first.every((byte, index) => byte === second[index]);
  });
  return (await Promise.all(alike)).every(Boolean);
}
