/** The Hub will not give the model or the file. */
export class Denied extends Error {}

/** A failure of the network or of the Hub's own, after which the same files are worth another try. */
export class Passing extends Error {}

/** The request got no answer at all. */
export class Unreachable extends Passing {}

/** Nor did the request for the list of files, so no other repository would answer either. */
export class HubDown extends Unreachable {}

/** Our engine cannot load the model, and transformers.js may. */
export class OnnxExport extends Error {
  constructor(readonly original?: string) {
    super('It runs only as an ONNX export.');
  }
}
