import type { Labelled } from './curve';
import type { LayerRows } from './fit-curves';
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

/** One item as the store holds it, by token position and site. */
export type KeptCapture = Partial<Record<string, Partial<Sites<Packed | Float32Array>>>>;

export interface Place {
  site: Site;
  position: string;
}

const LARGEST_CODE = 2 ** 15 - 1;

/** Every item's activations at the kept places, so that any probe can be fitted without the model. */
export class ActivationStore {
  bytes = 0;
  shape: ModelShape = { layers: 0, width: 0 };
  private readonly items = new Map<number, KeptCapture>();

  add(shape: ModelShape, captures: [index: number, capture: KeptCapture][]): void {
    this.shape = shape;
    for (const [index, capture] of captures.filter(([added]) => !this.items.has(added))) {
      this.items.set(index, capture);
      const kept = Object.values(capture).flatMap((token) => Object.values(token ?? {}));
      const arrays = kept.flatMap((values) => ('codes' in values ? [values.codes, values.scales] : [values]));
      for (const { byteLength } of new Set(arrays)) this.bytes += byteLength;
    }
  }

  captureOf(index: number): KeptCapture {
    return this.items.get(index) ?? {};
  }

  at({ site, position }: Place): LayerRows<Sample> {
    const { layers, width } = this.shape;
    return {
      layers: layersAt(site, layers),
      rowOf: ({ index }, layer) => {
        const kept = this.captureOf(index)[position]?.[site];
        if (!kept) throw new Error(`This run did not keep the ${site} site at that position.`);
        if (!('codes' in kept)) return kept.subarray(layer * width, (layer + 1) * width);
        const row = new Float32Array(width);
        const scale = kept.scales[layer];
        for (let column = 0; column < width; column++) row[column] = kept.codes[layer * width + column] * scale;
        return row;
      },
    };
  }
}

export function packCapture(capture: Capture, shape: ModelShape, sites: readonly Site[]): KeptCapture {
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
  const codes = new Int16Array(values.length);
  const scales = new Float32Array(layers + 1);
  for (let layer = 0; layer <= layers; layer++) {
    const start = layer * width;
    const end = (layer + 1) * width;
    let largest = 0;
    for (let i = start; i < end; i++) largest = Math.max(largest, Math.abs(values[i]));
    scales[layer] = largest / LARGEST_CODE;
    for (let i = start; i < end && largest > 0; i++) codes[i] = Math.round((values[i] / largest) * LARGEST_CODE);
  }
  return { codes, scales };
}
