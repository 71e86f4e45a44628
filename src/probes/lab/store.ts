import type { Labelled } from '../curve';
import type { LayerRows } from '../fit-curves';
import { layersAt, type ModelShape, type Site, type TokenPosition } from './places';

type Sites<Values> = Record<Site, Values>;

/** One item's activations, each (layers + 1) × width. Positions on one token may share theirs. */
export type Capture = Record<TokenPosition, Sites<Float32Array>> & { knockedOut?: Sites<Float32Array> };

/** An item, and its place in the store. */
export interface Sample extends Labelled {
  index: number;
}

/** Sixteen bits a value, with a scale for each layer. Unlike float16, it cannot overflow. */
interface Packed {
  codes: Int16Array;
  scales: Float32Array;
}

/** One item as the store holds it. */
export type PackedCapture = Partial<Record<keyof Capture, Partial<Sites<Packed>>>>;

const LARGEST_CODE = 2 ** 15 - 1;

/** Every item's activations at the kept sites, so that any probe can be fitted without the model. */
export class ActivationStore {
  bytes = 0;
  private readonly items: PackedCapture[] = [];

  constructor(private readonly shape: ModelShape) {}

  add(item: PackedCapture): void {
    this.items.push(item);
    for (const token of new Set(Object.values(item))) {
      for (const { codes, scales } of Object.values(token)) this.bytes += codes.byteLength + scales.byteLength;
    }
  }

  at(site: Site, position: keyof Capture): LayerRows<Sample> {
    const { layers, width } = this.shape;
    return {
      layers: layersAt(site, layers),
      rowOf: ({ index }, layer) => {
        const packed = this.items[index][position]?.[site];
        if (!packed) throw new Error(`This run did not keep the ${site} site at that position.`);
        const [row, scale] = [new Float32Array(width), packed.scales[layer]];
        for (let column = 0; column < width; column++) row[column] = packed.codes[layer * width + column] * scale;
        return row;
      },
    };
  }
}

export function packCapture(capture: Capture, shape: ModelShape, sites: readonly Site[]): PackedCapture {
  const tokens = Object.entries(capture) as [keyof Capture, Sites<Float32Array>][];
  const packed = new Map(
    [...new Set(tokens.map(([, token]) => token))].map((token) => [
      token,
      Object.fromEntries(sites.map((site) => [site, pack(token[site], shape)])),
    ]),
  );
  return Object.fromEntries(tokens.map(([position, token]) => [position, packed.get(token)]));
}

function pack(values: Float32Array, { layers, width }: ModelShape): Packed {
  const [codes, scales] = [new Int16Array(values.length), new Float32Array(layers + 1)];
  for (let layer = 0; layer <= layers; layer++) {
    const [start, end] = [layer * width, (layer + 1) * width];
    let largest = 0;
    for (let i = start; i < end; i++) largest = Math.max(largest, Math.abs(values[i]));
    scales[layer] = largest / LARGEST_CODE;
    for (let i = start; i < end && largest > 0; i++) codes[i] = Math.round((values[i] / largest) * LARGEST_CODE);
  }
  return { codes, scales };
}
