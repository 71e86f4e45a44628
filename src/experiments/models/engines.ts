// What each engine cannot give, and why.
import type { EngineName } from '../../inference/backends/backend';
import type { ModelRecord } from './record';

const NO_INTERNALS: Record<EngineName, string | undefined> = {
  lengthwise: undefined,
  'transformers.js': 'An ONNX export gives no hidden states',
  endpoint: 'An endpoint gives text alone',
};

export const FREE_ANSWERS_ONLY =
  'An endpoint cannot be constrained, and does not score candidates, so its answers are free.';

/** Undefined for answers that were imported. Before there were others, the native engine did not name itself. */
export function engineOf({ engine, name }: ModelRecord['backend']): EngineName | undefined {
  return engine ?? (name === 'wasm' || name === 'webgpu' ? 'lengthwise' : undefined);
}

/** Why the engine's model cannot be looked into, if it cannot. `consequence` follows "so". */
export function withoutInternals(
  engine: EngineName | undefined,
  consequence = 'it cannot be probed, inspected, changed or tuned',
): string | undefined {
  const reason = engine && NO_INTERNALS[engine];
  return reason && `${reason}, so ${consequence}.`;
}

/** For an export, where only the native engine will do. */
export function needsOriginal(original?: string): string {
  const advice = `Use the model that it was exported from${original ? `: ${original}` : ''}.`;
  return `${withoutInternals('transformers.js') ?? ''} ${advice}`;
}
