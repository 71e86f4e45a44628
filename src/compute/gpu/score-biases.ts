// What a graph adds to attention's scores. A step's mask says it for all heads and layers in one number a key.
import { integers } from '../../stats/series';
import { distanceOf, type Program } from '../operations';
import { BIAS_GAIN, DISTANCES } from '../simd/assembly/layout';
import type { ModelGraph } from './graphs';
import { ELEMENT_TYPES } from './onnx';

/** Of a key that is in sight. */
export function maskValue(program: Program, queryPlace: number, keyPlace: number): number {
  const distance = distanceOf(program, queryPlace, keyPlace);
  return program.biasesOf ? distance : program.alibiSlopes ? -distance : 0;
}

export class ScoreBiases {
  /** For coupled positions: 1 where a key is at each distance. */
  private readonly atDistance: string[];
  private readonly common: string;

  /** `perHead` is the shape that spreads one number for each head over its scores. */
  constructor(
    private readonly graph: ModelGraph,
    private readonly program: Program,
    mask: string,
    private readonly perHead: number[],
  ) {
    const { alibiSlopes, biasesOf } = program;
    this.atDistance = (biasesOf ? integers(0, DISTANCES - 1) : []).map((distance) =>
      graph.node('Cast', [graph.node('Equal', [mask, graph.scalar(distance)])], { to: ELEMENT_TYPES.float32 }),
    );
    if (biasesOf) this.common = graph.node('Sub', [mask, graph.node('Relu', [mask])]);
    else this.common = alibiSlopes ? graph.node('Mul', [mask, graph.floats(alibiSlopes, perHead)]) : mask;
  }

  of(layer: number): string {
    const { graph } = this;
    const { heads, biasesOf } = this.program;
    if (!biasesOf) return this.common;
    const biases = graph.node('Mul', [graph.reshape(graph.vector(biasesOf(layer)), [1, -1]), graph.scalar(BIAS_GAIN)]);
    return this.atDistance.reduce((total, isThere, distance) => {
      const atDistance = graph.reshape(graph.columns(biases, distance * heads, heads), this.perHead);
      return graph.node('Add', [total, graph.node('Mul', [isThere, atDistance])]);
    }, this.common);
  }

  /** Of a layer's biases, from its scores' gradients. */
  gradient(grads: string): string {
    const { graph } = this;
    const { heads } = this.program;
    const sums = this.atDistance.map((isThere) =>
      graph.reshape(graph.reduce('Sum', graph.reshape(graph.node('Mul', [grads, isThere]), [heads, -1])), [1, heads]),
    );
    return graph.node('Mul', [graph.node('Concat', sums, { axis: 1 }), graph.scalar(BIAS_GAIN)]);
  }
}
