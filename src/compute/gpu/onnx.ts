import protobuf, { type Writer } from 'protobufjs/minimal.js';

// Field numbers and enum values are those of onnx.proto.
export const ELEMENT_TYPES = { float32: 1, uint8: 2, int32: 6, int64: 7, uint4: 21 };
const ATTRIBUTE_TYPES = { float: 1, int: 2, ints: 7 };
const IR_VERSION = 10;
const OPSETS = { '': 21, 'com.microsoft': 1 };

export type ElementType = keyof typeof ELEMENT_TYPES;
export type Attribute = number | number[] | { float: number };
/** A name stands for a size that changes from step to step. */
export type Dimension = number | string;

const varint = (writer: Writer, field: number, value: number) => writer.uint32(field << 3).int64(value);
const text = (writer: Writer, field: number, value: string) => writer.uint32((field << 3) | 2).string(value);
function message(writer: Writer, field: number, writeFields: () => void): void {
  writer.uint32((field << 3) | 2).fork();
  writeFields();
  writer.ldelim();
}

/** Writes an ONNX graph node by node. Values are referred to by the names that these methods return. */
export class OnnxBuilder {
  private readonly writer = protobuf.Writer.create();
  private valueCount = 0;

  input(name: string, type: ElementType, shape: Dimension[]): string {
    this.declare(11, name, type, shape);
    return name;
  }

  /** Declares a float32 value as an output of the graph. */
  output(name: string): string {
    this.declare(12, name, 'float32');
    return name;
  }

  /** `operator` is a name, or `domain:name`. Returns the first output. An empty name leaves out an input or an output. */
  node(
    operator: string,
    inputs: string[],
    attributes: Record<string, Attribute> = {},
    outputs = [this.newName()],
  ): string {
    const { writer } = this;
    const [name, domain = ''] = operator.split(':').reverse();
    message(writer, 1, () => {
      for (const input of inputs) text(writer, 1, input);
      for (const output of outputs) text(writer, 2, output);
      text(writer, 4, name);
      text(writer, 7, domain);
      for (const [key, value] of Object.entries(attributes)) message(writer, 5, () => this.attribute(key, value));
    });
    return outputs[0];
  }

  integers(values: number[]): string {
    return this.constant('int64', [values.length], BigInt64Array.from(values, BigInt));
  }

  floats(values: Float32Array, shape: number[]): string {
    return this.constant('float32', shape, values);
  }

  scalar(value: number): string {
    return this.floats(Float32Array.of(value), []);
  }

  reshape(name: string, shape: number[]): string {
    return this.node('Reshape', [name, this.integers(shape)]);
  }

  /** Of a value with rows. */
  columns(name: string, start: number, count: number): string {
    return this.node('Slice', [name, ...[start, start + count, 1].map((bound) => this.integers([bound]))]);
  }

  /** The axis stays, with a size of 1. */
  reduce(operator: 'Sum' | 'Mean' | 'Max', name: string, axis = -1): string {
    return this.node(`Reduce${operator}`, [name, this.integers([axis])]);
  }

  finish(): Uint8Array {
    const model = protobuf.Writer.create();
    varint(model, 1, IR_VERSION);
    model.uint32((7 << 3) | 2).bytes(text(this.writer, 2, 'lengthwise').finish());
    for (const [domain, version] of Object.entries(OPSETS)) {
      message(model, 8, () => varint(text(model, 1, domain), 2, version));
    }
    return model.finish();
  }

  newName(): string {
    return `v${this.valueCount++}`;
  }

  private constant(type: ElementType, shape: number[], { buffer, byteOffset, byteLength }: ArrayBufferView): string {
    const { writer } = this;
    const name = this.newName();
    message(writer, 5, () => {
      for (const size of shape) varint(writer, 1, size);
      varint(writer, 2, ELEMENT_TYPES[type]);
      text(writer, 8, name);
      writer.uint32((9 << 3) | 2).bytes(new Uint8Array(buffer, byteOffset, byteLength));
    });
    return name;
  }

  private attribute(name: string, value: Attribute): void {
    const { writer } = this;
    text(writer, 1, name);
    if (typeof value === 'number') varint(varint(writer, 3, value), 20, ATTRIBUTE_TYPES.int);
    else if (Array.isArray(value)) {
      for (const entry of value) varint(writer, 8, entry);
      varint(writer, 20, ATTRIBUTE_TYPES.ints);
    } else varint(writer.uint32((2 << 3) | 5).float(value.float), 20, ATTRIBUTE_TYPES.float);
  }

  private declare(field: number, name: string, type: ElementType, shape?: Dimension[]): void {
    const { writer } = this;
    const writeDimension = (size: Dimension) =>
      typeof size === 'number' ? varint(writer, 1, size) : text(writer, 2, size);
    const writeTensorType = () => {
      varint(writer, 1, ELEMENT_TYPES[type]);
      if (shape) message(writer, 2, () => shape.forEach((size) => message(writer, 1, () => writeDimension(size))));
    };
    message(writer, field, () => message(text(writer, 1, name), 2, () => message(writer, 1, writeTensorType)));
  }
}
