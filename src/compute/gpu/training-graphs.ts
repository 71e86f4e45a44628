// A training step as a few small graphs, so that only one block's activations exist at a time.
import { differentiate } from '../derivatives';
import type { Program } from '../operations';
import { BackwardTracer } from './backward-tracer';
import type { Graph } from './graphs';
import { ELEMENT_TYPES } from './onnx';
import type { Traced } from './tracer';

/** Each takes a stream as its `embeddings`. */
export interface TrainingGraph extends Graph {
  /** The names of its outputs: a row for each token, and the gradients by trained tensor. */
  rows: string;
  gradients: Map<string, string>;
}

export const LOSSES = 'losses';

function finished(tracer: BackwardTracer, rows: Traced): TrainingGraph {
  const { graph, gradients } = tracer;
  for (const name of gradients.values()) graph.output(name);
  const { name } = tracer.output(rows);
  return { ...graph.build(), rows: name, gradients };
}

function gradsOf({ graph }: BackwardTracer, { width }: Program): Traced {
  return { width, name: graph.input('grads', 'float32', ['new', width]) };
}

/** Its rows are the stream after the block. */
export function forwardGraph(program: Program, layer: number): TrainingGraph {
  const tracer = new BackwardTracer(program);
  return finished(tracer, program.block(tracer, layer, tracer.embed()));
}

/** Computes the block again. It takes the `grads` after it, and its rows are those before it. */
export function backwardGraph(program: Program, layer: number): TrainingGraph {
  const tracer = new BackwardTracer(program);
  const block = differentiate(tracer, program.trained, tracer.embed(), (ops, traced) =>
    program.block(ops, layer, traced),
  );
  return finished(tracer, block.back(gradsOf(tracer, program)));
}

/**
 * The loss of some reads. For each, `picks` has a row with a 1 at its token, `targets` what should follow, and `shares`
 * what it counts for. Its rows are the `grads` so far plus their own.
 */
export function lossGraph(program: Program, maxBytes?: number): TrainingGraph {
  const { width, vocabulary, trained, tables } = program;
  const tracer = new BackwardTracer(program, maxBytes);
  const { graph } = tracer;
  const picks = graph.input('picks', 'float32', ['read', 'new']);
  const targets = graph.input('targets', 'float32', ['read', 1]);
  const shares = graph.input('shares', 'float32', ['read', 1]);
  const rows = { width, name: graph.node('MatMul', [picks, tracer.nameOf(tracer.embed())]) };
  const head = differentiate(tracer, trained, rows, (ops, traced) =>
    ops.linear(program.final(ops, traced), tables.head),
  );

  const logits = tracer.nameOf(head.output);
  const shifted = graph.node('Sub', [logits, graph.reduce('Max', logits)]);
  const weights = graph.node('Exp', [shifted]);
  const total = graph.reduce('Sum', weights);
  const words = graph.floats(Float32Array.from(new Array(vocabulary).keys()), [vocabulary]);
  const isTarget = graph.node('Cast', [graph.node('Equal', [words, targets])], { to: ELEMENT_TYPES.float32 });
  const ofTarget = graph.reduce('Sum', graph.node('Mul', [shifted, isTarget]));
  graph.node('Mul', [graph.node('Sub', [graph.node('Log', [total]), ofTarget]), shares], {}, [graph.output(LOSSES)]);
  const grads = graph.node('Mul', [graph.node('Sub', [graph.node('Div', [weights, total]), isTarget]), shares]);

  const throughHead = tracer.nameOf(head.back({ width: vocabulary, name: grads }));
  const spread = { width, name: graph.node('Gemm', [picks, throughHead], { transA: 1 }) };
  return finished(tracer, { width, terms: [spread, gradsOf(tracer, program)] });
}
