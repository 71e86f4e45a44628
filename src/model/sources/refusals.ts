/** The Hub will not give the model or the file. */
export class Denied extends Error {}

/** A failure of the network or of the Hub's own, after which the same files are worth another try. */
export class Passing extends Error {}

/** The request got no answer at all. */
export class Unreachable extends Passing {}

/** A repository of ONNX files, as transformers.js takes them. */
export class OnnxExport extends Error {
  constructor(readonly original?: string) {
    super(
      'It is an ONNX export, which gives no hidden states. ' +
        `Use the model that it was exported from${original ? `: ${original}` : ''}.`,
    );
  }
}
