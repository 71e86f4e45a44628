// The transformer, written once for every device.
import type { Operations, Program, Sites } from '../compute/operations';
import { alibiSlopes, rotates } from './positions';
import {
  blockOf,
  distanceBiases,
  EMBEDDING,
  FINAL_NORM,
  headName,
  lowRankNames,
  POSITION_EMBEDDING,
  type Layout,
} from './weights';

/** The points that activations pass. Each comes once a block, and `residual` also before the first. */
export type HookSite = 'residual' | 'queries' | 'heads' | 'residMid' | 'mlp';

/** Sees the value at a site, and returns the one to go on with. Layers count from 1, after the embedding's 0. */
export interface Hook<Value> {
  (site: HookSite, layer: number, value: Value): Value;
  /** The MLP's output stands alone only for a hook that wants it. Else its product adds it to the stream. */
  wantsMlp?: boolean;
}

/** What it embeds is the stream after the layer `first`. */
export function forward<Value>(ops: Operations<Value>, layout: Layout, hook: Hook<Value>, first = 0): Value {
  let resid = hook('residual', first, ops.embed());
  for (let layer = first + 1; layer <= layout.architecture.layers; layer++)
    resid = block(ops, layout, hook, layer, resid);
  return ops.rmsNorm(resid, FINAL_NORM);
}

function block<Value>(ops: Operations<Value>, { shapes }: Layout, hook: Hook<Value>, layer: number, resid: Value) {
  const linear = (value: Value, part: string, onto?: Value) => {
    const name = nameOf(part);
    const bias = shapes.has(`${name}.bias`) ? `${name}.bias` : undefined;
    const product = ops.linear(value, `${name}.weight`, { bias, onto });
    // An adapter runs beside its matrix: merged, most of it would be rounded away at 4 bits.
    const [down, up] = lowRankNames(name);
    return shapes.has(down) ? ops.linear(ops.linear(value, down), up, { onto: product }) : product;
  };
  const nameOf = (part: string) => `model.layers.${layer - 1}.${part}`;

  const normed = ops.rmsNorm(resid, nameOf('input_layernorm.weight'));
  const project = (part: string) => {
    const product = linear(normed, `self_attn.${part}_proj`);
    const norm = nameOf(`self_attn.${part}_norm.weight`);
    return shapes.has(norm) ? ops.rmsNorm(product, norm) : product;
  };
  const queries = project('q');
  const keys = project('k');
  const values = project('v');
  const heads = hook('heads', layer, ops.attend(layer - 1, hook('queries', layer, queries), keys, values));
  const residMid = hook('residMid', layer, linear(heads, 'self_attn.o_proj', resid));

  const mlpInput = ops.rmsNorm(residMid, nameOf('post_attention_layernorm.weight'));
  const neurons = ops.swiglu(linear(mlpInput, 'mlp.gate_proj'), linear(mlpInput, 'mlp.up_proj'));
  if (!hook.wantsMlp) return hook('residual', layer, linear(neurons, 'mlp.down_proj', residMid));
  return hook('residual', layer, ops.add(residMid, hook('mlp', layer, linear(neurons, 'mlp.down_proj'))));
}

export function programOf(layout: Layout): Program {
  const { architecture, shapes, trained = [] } = layout;
  const { encoding, ropeFrequencies, ropeAmplitude, positionIds } = architecture;
  const rotationAt = (position: number, isTraining = false) => {
    const angles = ropeFrequencies.map(
      (rate) => rate * (isTraining ? position : (positionIds?.[position] ?? position)),
    );
    const scaled = (wave: (angle: number) => number) => angles.map((angle) => ropeAmplitude * wave(angle));
    return { cos: scaled(Math.cos), sin: scaled(Math.sin) };
  };
  return {
    ...architecture,
    shapes,
    tables: {
      tokens: EMBEDDING,
      positions: encoding === 'learned' ? POSITION_EMBEDDING : undefined,
      head: headName(architecture),
    },
    rotationAt: rotates(encoding) ? rotationAt : undefined,
    alibiSlopes: encoding === 'alibi' ? alibiSlopes(architecture.heads) : undefined,
    biasesOf: encoding === 'coupled' ? distanceBiases : undefined,
    trained: new Set(trained),
    firstTrained: 1 + Math.min(...trained.map(blockOf)),
    block: (ops, layer, resid) => block(ops, layout, (_site, _layer, value) => value, layer, resid),
    final: (ops, resid) => ops.rmsNorm(resid, FINAL_NORM),
    run<Value>(ops: Operations<Value>, { kept, edited }: Sites, first?: number) {
      const hook: Hook<Value> = (site, layer, given) => {
        const value = edited.includes(site) ? ops.edit(given, site, layer) : given;
        if (kept.includes(site)) ops.keep(value, site);
        return value;
      };
      hook.wantsMlp = [...kept, ...edited].includes('mlp');
      return forward(ops, layout, hook, first);
    },
  };
}
