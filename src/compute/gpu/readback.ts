import { sum } from '../../stats/series';
import type { Gpu } from './gpu';

/** The first `floats` of a buffer that is the readback's to free. */
export interface Parcel {
  buffer: GPUBuffer;
  floats: number;
}

interface Waiting {
  parcel: Promise<Parcel>;
  deliver: (values: Promise<Float32Array>) => void;
}

/** Brings values back from the device. What is asked for at the same moment comes in one transfer. */
export class Readback {
  private waiting: Waiting[] = [];
  private isDue = false;
  private isIdle = true;

  constructor(private readonly gpu: Gpu) {}

  /** With `canWait` it makes no transfer of its own, and comes with the next. */
  read(parcel: Parcel | Promise<Parcel>, canWait = false): Promise<Float32Array> {
    if (!canWait && !this.isDue) {
      this.isDue = true;
      queueMicrotask(() => void this.transfer());
    }
    return new Promise((deliver) => this.waiting.push({ parcel: Promise.resolve(parcel), deliver }));
  }

  /** Tells it that the device has new work. */
  noteWork(): void {
    this.isIdle = false;
  }

  /** Brings back what is waiting, or else waits for work that no transfer has waited for. */
  async flush(): Promise<void> {
    if (this.waiting.length > 0) await this.transfer();
    else if (!this.isIdle) await this.gpu.settle();
  }

  /** Copies stretches of buffers, each `floats` long from its index on, end to end. Later steps cannot change them. */
  snapshot(stretches: { buffer: GPUBuffer; index: number }[], floats: number): Parcel {
    const copy = this.gpu.buffer(4 * floats * stretches.length);
    this.gpu.submit((encoder) =>
      stretches.forEach(({ buffer, index }, place) =>
        encoder.copyBufferToBuffer(buffer, 4 * index, copy, 4 * floats * place, 4 * floats),
      ),
    );
    return { buffer: copy, floats: floats * stretches.length };
  }

  /** A failure goes to those who asked. */
  private async transfer(): Promise<void> {
    const { waiting } = this;
    this.waiting = [];
    this.isDue = false;
    this.isIdle = true;
    const all = Promise.all(waiting.map(({ parcel }) => parcel)).then((parcels) => this.fetch(parcels));
    waiting.forEach(({ deliver }, index) => deliver(all.then((values) => values[index])));
    await all.catch(() => undefined);
  }

  private async fetch(parcels: Parcel[]): Promise<Float32Array[]> {
    const { gpu } = this;
    const starts = parcels.map((_, index) => sum(parcels.slice(0, index).map(({ floats }) => floats)));
    const size = 4 * sum(parcels.map(({ floats }) => floats));
    const staging = gpu.device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    try {
      gpu.submit((encoder) =>
        parcels.forEach(({ buffer, floats }, index) =>
          encoder.copyBufferToBuffer(buffer, 0, staging, 4 * starts[index], 4 * floats),
        ),
      );
      await gpu.wait(staging.mapAsync(GPUMapMode.READ));
      const values = new Float32Array(staging.getMappedRange());
      return parcels.map(({ floats }, index) => values.slice(starts[index], starts[index] + floats));
    } finally {
      staging.destroy();
      gpu.free(...parcels.map(({ buffer }) => buffer));
    }
  }
}
