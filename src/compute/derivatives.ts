// The backward pass, written once for every device: a rule for each operation, and one walk back over them.
import type { Operations } from './operations';

/**
 * What the rules ask of a device. A value's slopes are the loss's derivatives by it. Slopes that are given as `onto`
 * are added to the result, and used up.
 */
export interface BackwardOperations<Value> extends Operations<Value> {
  /** For an operation to use up, where the value is still needed. */
  copy(value: Value): Value;
  /** The slopes times the matrix. */
  linearBack(slopes: Value, matrix: string, onto?: Value): Value;
  rmsNormBack(slopes: Value, value: Value, scales: string, onto?: Value): Value;
  /** Of the queries, the keys and the values. It also learns the layer's biases for coupled positions. */
  attendBack(slopes: Value, layer: number, queries: Value, keys: Value, values: Value): Value[];
  /** Of the gates and the values. */
  swigluBack(slopes: Value, gates: Value, values: Value): Value[];
  /** What each row adds to the gradient of a norm's scales. */
  scaleSlopes(slopes: Value, value: Value): Value;
  /** Adds the slopes' transpose times the value to the matrix's gradient. */
  learnMatrix(matrix: string, slopes: Value, value: Value): void;
  /** Adds every row to the vector's gradient. */
  learnVector(vector: string, slopes: Value): void;
}

interface Walk<Value> {
  ops: BackwardOperations<Value>;
  /** So far. */
  slopesOf: Map<Value, Value | undefined>;
  trained: ReadonlySet<string>;
}

type Derived = 'rmsNorm' | 'linear' | 'attend' | 'swiglu';
type Rules = {
  [Name in Derived]: <Value>(walk: Walk<Value>, slopes: Value, ...given: Parameters<Operations<Value>[Name]>) => void;
};

/** Each hands its result's slopes back to its operands, and adds to the gradients of its trained tensors. */
const RULES: Rules = {
  rmsNorm({ ops, slopesOf, trained }, slopes, value, scales) {
    if (trained.has(scales)) ops.learnVector(scales, ops.scaleSlopes(slopes, value));
    slopesOf.set(value, ops.rmsNormBack(slopes, value, scales, slopesOf.get(value)));
  },
  linear(walk, slopes, value, matrix, { bias, onto } = {}) {
    const { ops, slopesOf, trained } = walk;
    if (trained.has(matrix)) ops.learnMatrix(matrix, slopes, value);
    if (bias && trained.has(bias)) ops.learnVector(bias, slopes);
    slopesOf.set(value, ops.linearBack(slopes, matrix, slopesOf.get(value)));
    if (onto) handFirst(walk, [onto], [slopes]);
  },
  attend(walk, slopes, layer, ...parts) {
    handFirst(walk, parts, walk.ops.attendBack(slopes, layer, ...parts));
  },
  swiglu(walk, slopes, ...parts) {
    handFirst(walk, parts, walk.ops.swigluBack(slopes, ...parts));
  },
};

function handFirst<Value>({ slopesOf }: Walk<Value>, values: Value[], slopes: Value[]): void {
  if (values.some((value) => slopesOf.has(value))) throw new Error('A value is read after it was used up.');
  values.forEach((value, index) => slopesOf.set(value, slopes[index]));
}

function underived(): never {
  throw new Error('A training step has no hooks.');
}

/** Runs `part` of a model on the input. `back` turns its output's slopes, which it uses up, into the input's. */
export function differentiate<Value>(
  ops: BackwardOperations<Value>,
  trained: ReadonlySet<string>,
  input: Value,
  part: (operations: Operations<Value>, input: Value) => Value,
): { output: Value; back: (slopes: Value) => Value } {
  const tape: { result: Value; rule: (walk: Walk<Value>, slopes: Value) => void }[] = [];
  const needed = new Set([input]);
  const noted = (result: Value, operands: Value[], rule: (typeof tape)[number]['rule']) => {
    for (const operand of operands) needed.add(operand);
    tape.push({ result, rule });
    return result;
  };
  const recorder: Operations<Value> = {
    embed: () => ops.embed(),
    keep: underived,
    add: underived,
    edit: underived,
    rmsNorm: (...given) => noted(ops.rmsNorm(...given), [given[0]], (...at) => RULES.rmsNorm(...at, ...given)),
    linear(value, matrix, added = {}) {
      const onto = added.onto && needed.has(added.onto) ? ops.copy(added.onto) : added.onto;
      const result = ops.linear(value, matrix, { ...added, onto });
      return noted(result, [value], (...at) => RULES.linear(...at, value, matrix, added));
    },
    attend: (layer, ...parts) =>
      noted(ops.attend(layer, ...parts), parts, (...at) => RULES.attend(...at, layer, ...parts)),
    swiglu: (gates, values) =>
      noted(ops.swiglu(gates, ops.copy(values)), [gates, values], (...at) => RULES.swiglu(...at, gates, values)),
  };
  const output = part(recorder, input);
  const back = (slopes: Value) => {
    const walk: Walk<Value> = { ops, trained, slopesOf: new Map([[output, slopes]]) };
    for (const { result, rule } of tape.toReversed()) {
      const own = walk.slopesOf.get(result);
      if (own) rule(walk, own);
    }
    const ofInput = walk.slopesOf.get(input);
    if (!ofInput) throw new Error('The output does not depend on the input.');
    return ofInput;
  };
  return { output, back };
}
