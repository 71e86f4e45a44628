import { chooseAdapter, gpuMemory, WASM_MEMORY, type BackendChoice, type MemoryLimit } from '../../engine/backend';
import { deviceMemoryBytes, findAdapter } from '../../engine/gpu-adapter';
import type { Bits } from '../../engine/model/matrix';
import { downloadBytes, roomFor, shortName, type ListedModel } from '../../experiment/models';
import { formatBytes } from '../../text/units';

/** What the engine would find for a pretrained model, short of the device check. */
export async function expectedLimit(choice: BackendChoice): Promise<MemoryLimit> {
  const adapter = await chooseAdapter(choice, false, findAdapter).catch(() => '');
  return typeof adapter === 'string' ? WASM_MEMORY : gpuMemory(deviceMemoryBytes());
}

export function modelCaption(model: ListedModel, bits: Bits, limit?: MemoryLimit): string {
  const fitting = limit ? roomFor(model, bits, limit).bits : bits;
  const verdict = fitting === bits ? [] : [fitting ? `needs ${fitting}-bit` : 'too large'];
  return [shortName(model.id), formatBytes(downloadBytes(model, bits)), ...verdict].join(' · ');
}

export function modelNote(model: ListedModel, bits: Bits, limit?: MemoryLimit): string {
  const facts = `${model.format === 'gguf' ? 'Quantized by its publisher. ' : ''}Licence: ${model.licence}.`;
  if (!limit) return facts;
  const room = roomFor(model, bits, limit);
  const takes = `${facts} It takes ${formatBytes(room.bytes)} of memory`;
  if (room.bits === bits) return `${takes}, which this device can hold.`;
  const advice = room.bits ? `Choose ${room.bits}-bit under Engine.` : 'Choose a smaller model.';
  return `${takes}, and ${limit.holder} holds ${formatBytes(limit.bytes)}. ${advice}`;
}
