// The transformer, written once for every device.
import type { Operations, Program } from '../compute/operations';
import { alibiSlopes, rotates } from './positions';
import { EMBEDDING, FINAL_NORM, headName, lowRankNames, POSITION_EMBEDDING, type Layout } from './weights';

/** The points that activations pass. Each comes once a block, and `residual` also before the first. */
export type HookSite = 'residual' | 'queries' | 'heads' | 'halfway';

/** Sees the value at a site, and returns the one to go on with. Layers count from 1, after the embedding's 0. */
export type Hook<Value> = (site: HookSite, layer: number, value: Value) => Value;

export function forward<Value>(ops: Operations<Value>, { architecture, shapes }: Layout, hook: Hook<Value>): Value {
  const linear = (value: Value, name: string, onto?: Value) => {
    const bias = shapes.has(`${name}.bias`) ? `${name}.bias` : undefined;
    const product = ops.linear(value, `${name}.weight`, { bias, onto });
    // An adapter runs beside its matrix: merged, most of it would be rounded away at 4 bits.
    const [down, up] = lowRankNames(name);
    return shapes.has(down) ? ops.linear(ops.linear(value, down), up, { onto: product }) : product;
  };

  let stream = hook('residual', 0, ops.embed());
  for (let layer = 1; layer <= architecture.layers; layer++) {
    const block = `model.layers.${layer - 1}`;
    const attended = ops.rmsNorm(stream, `${block}.input_layernorm.weight`);
    const [queries, keys, values] = ['q', 'k', 'v'].map((part) => {
      const [product, norm] = [linear(attended, `${block}.self_attn.${part}_proj`), `${block}.self_attn.${part}_norm`];
      return shapes.has(`${norm}.weight`) ? ops.rmsNorm(product, `${norm}.weight`) : product;
    });
    const heads = hook('heads', layer, ops.attend(layer - 1, hook('queries', layer, queries), keys, values));
    stream = hook('halfway', layer, linear(heads, `${block}.self_attn.o_proj`, stream));

    const fed = ops.rmsNorm(stream, `${block}.post_attention_layernorm.weight`);
    const neurons = ops.swiglu(linear(fed, `${block}.mlp.gate_proj`), linear(fed, `${block}.mlp.up_proj`));
    stream = hook('residual', layer, linear(neurons, `${block}.mlp.down_proj`, stream));
  }
  return ops.rmsNorm(stream, FINAL_NORM);
}

export function programOf(layout: Layout): Program {
  const { architecture, shapes } = layout;
  const { encoding, ropeFrequencies, positionIds } = architecture;
  const anglesAt = (position: number) => ropeFrequencies.map((rate) => rate * (positionIds?.[position] ?? position));
  return {
    ...architecture,
    shapes,
    tables: {
      tokens: EMBEDDING,
      positions: encoding === 'learned' ? POSITION_EMBEDDING : undefined,
      head: headName(architecture),
    },
    anglesAt: rotates(encoding) ? anglesAt : undefined,
    slopes: encoding === 'alibi' ? alibiSlopes(architecture.heads) : undefined,
    run: (ops, sites) =>
      forward(ops, layout, (site, _, value) => {
        if (sites.includes(site)) ops.keep(value, site);
        return value;
      }),
  };
}
