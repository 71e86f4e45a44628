import protobuf, { type Writer } from 'protobufjs/minimal.js';

// Field numbers and enum values are those of onnx.proto.
const ELEMENT_TYPES = { float32: 1, uint8: 2, int32: 6, int64: 7 };
const ATTRIBUTE_TYPES = { float: 1, int: 2, ints: 7 };
const EXTERNAL_LOCATION = 1;
const IR_VERSION = 9;
const OPSETS = { '': 20, 'com.microsoft': 1 };

export type ElementType = keyof typeof ELEMENT_TYPES;
export type Attribute = number | number[] | { float: number };
/** A name stands for a size that changes from step to step. */
export type Dimension = number | string;

export interface OnnxModel {
  graph: Uint8Array;
  /** Weights stay outside the graph's protobuf, which would copy them and ends at 2 GB. */
  externalData: { path: string; data: Uint8Array }[];
}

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
  private readonly externalData: OnnxModel['externalData'] = [];
  private valueCount = 0;

  input(name: string, type: ElementType, shape: Dimension[]): string {
    this.declare(11, name, type, shape);
    return name;
  }

  /** Declares a float32 value as an output of the graph. */
  output(name: string): void {
    this.declare(12, name, 'float32');
  }

  /** `operator` is a name, or `domain:name`. */
  node(
    operator: string,
    inputs: string[],
    attributes: Record<string, Attribute> = {},
    output = this.newName(),
  ): string {
    const { writer } = this;
    const [name, domain = ''] = operator.split(':').reverse();
    message(writer, 1, () => {
      for (const input of inputs) text(writer, 1, input);
      text(writer, 2, output);
      text(writer, 4, name);
      text(writer, 7, domain);
      for (const [key, value] of Object.entries(attributes)) message(writer, 5, () => this.attribute(key, value));
    });
    return output;
  }

  weights(type: ElementType, shape: number[], values: ArrayBufferView): string {
    const { writer } = this;
    const path = this.initializer(type, shape, (name) => {
      for (const [key, value] of Object.entries({ location: name, offset: 0, length: values.byteLength })) {
        message(writer, 13, () => text(text(writer, 1, key), 2, String(value)));
      }
      varint(writer, 14, EXTERNAL_LOCATION);
    });
    this.externalData.push({ path, data: bytesOf(values) });
    return path;
  }

  integers(values: number[]): string {
    return this.inline('int64', BigInt64Array.from(values, BigInt));
  }

  scalar(value: number): string {
    return this.inline('float32', Float32Array.of(value));
  }

  finish(): OnnxModel {
    const model = protobuf.Writer.create();
    varint(model, 1, IR_VERSION);
    model.uint32((7 << 3) | 2).bytes(text(this.writer, 2, 'lengthwise').finish());
    for (const [domain, version] of Object.entries(OPSETS)) {
      message(model, 8, () => varint(text(model, 1, domain), 2, version));
    }
    return { graph: model.finish(), externalData: this.externalData };
  }

  private newName(): string {
    return `v${this.valueCount++}`;
  }

  private inline(type: ElementType, values: BigInt64Array | Float32Array): string {
    return this.initializer(type, [values.length], () => this.writer.uint32((9 << 3) | 2).bytes(bytesOf(values)));
  }

  private initializer(type: ElementType, shape: number[], writeData: (name: string) => void): string {
    const { writer } = this;
    const name = this.newName();
    message(writer, 5, () => {
      for (const size of shape) varint(writer, 1, size);
      varint(writer, 2, ELEMENT_TYPES[type]);
      text(writer, 8, name);
      writeData(name);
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

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
