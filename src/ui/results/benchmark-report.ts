import { APP_VERSION } from '../../formats/versioned';
import type { NativeInfo } from '../../inference/native-engine';
import { bitsName } from '../../experiments/describe';
import { backendLine } from '../../jobs/status';
import type { BenchmarkRow } from '../../jobs/timing/device-benchmark';
import { counted } from '../../text/units';

const figure = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

export const BENCHMARK_COLUMNS = [
  'Workload',
  'Items',
  'Items/min',
  'Prompt tokens/s',
  'Answer tokens/s',
  'First result',
];

export function benchmarkCells(row: BenchmarkRow): string[] {
  const rates = [row.itemsPerMinute, row.promptTokensPerSecond, row.answerTokensPerSecond];
  return [row.workload, String(row.items), ...rates.map(figure), `${row.secondsToFirst.toFixed(1)} s`];
}

export function benchmarkSetting({ name, adapter, bits, quantization, backend }: NativeInfo): string {
  const model = adapter ? `${name} with ${adapter.name}` : name;
  return `${model}, ${bitsName(bits, quantization)}, on ${backendLine(backend)}`;
}

/** Markdown, which also reads as plain text. */
export function benchmarkReport(model: NativeInfo, rows: BenchmarkRow[]): string {
  const table = [BENCHMARK_COLUMNS, BENCHMARK_COLUMNS.map(() => '---'), ...rows.map(benchmarkCells)];
  return [
    `Lengthwise ${APP_VERSION}: ${benchmarkSetting(model)}`,
    `${counted(navigator.hardwareConcurrency, 'core')}, ${navigator.userAgent}`,
    '',
    ...table.map((cells) => `| ${cells.join(' | ')} |`),
  ].join('\n');
}
