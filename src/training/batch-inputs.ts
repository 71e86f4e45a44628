import { MASKED } from '../compute/operations';
import type { Architecture } from '../model/architecture';
import { rotates } from '../model/positions';
import type { Batch } from './curriculum';

interface Input {
  shape: number[];
  values: Float32Array<ArrayBuffer>;
}

function oneHot(indices: Int32Array, size: number, hot = 1): Input {
  const values = new Float32Array(indices.length * size);
  indices.forEach((index, row) => {
    if (index >= 0) values[row * size + index] = hot;
  });
  return { shape: [indices.length, size], values };
}

/** For ALiBi it holds minus the distance, which the model scales for each head. */
function attentionMask(starts: Int32Array, columns: number, perPosition: number): Input {
  const values = new Float32Array(starts.length * columns).fill(MASKED);
  starts.forEach((start, place) => {
    const column = place % columns;
    for (let seen = start; seen <= column; seen++) values[place * columns + seen] = perPosition * (seen - column);
  });
  return { shape: [starts.length / columns, 1, columns, columns], values };
}

/** Each token's turn, for every head. A head's first half takes minus its second, so that sign is in the sine. */
function rotation({ width, headWidth, ropeFrequencies }: Architecture, positions: Int32Array): Record<string, Input> {
  const [cos, signedSin] = [0, 1].map(() => new Float32Array(positions.length * width));
  positions.forEach((position, row) => {
    ropeFrequencies.forEach((rate, pair) => {
      const [x, y] = [Math.cos(rate * position), Math.sin(rate * position)];
      for (let low = row * width + pair; low < (row + 1) * width; low += headWidth) {
        cos[low] = cos[low + headWidth / 2] = x;
        signedSin[low] = -y;
        signedSin[low + headWidth / 2] = y;
      }
    });
  });
  const shape = [positions.length, width];
  return { cos: { shape, values: cos }, signedSin: { shape, values: signedSin } };
}

/** Rows of a batch as dense arrays. `targetShare` is what one target counts for in the whole batch's loss. */
export function batchInputs(architecture: Architecture, batch: Batch, columns: number, targetShare: number) {
  const { encoding, vocabulary, context } = architecture;
  const inputs: Record<string, Input> = {
    tokens: oneHot(batch.tokens, vocabulary),
    targets: oneHot(batch.targets, vocabulary, targetShare),
    mask: attentionMask(batch.starts, columns, Number(encoding === 'alibi')),
    ...(rotates(encoding) && rotation(architecture, batch.positions)),
    ...(encoding === 'learned' && { positions: oneHot(batch.positions, context) }),
  };
  return inputs;
}
