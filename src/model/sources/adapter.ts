import { emptyMatrix, floatsOf, readRow, weight, writeRows, type Matrix, type MatrixShape } from '../../compute/matrix';
import { sum } from '../../stats/series';
import type { Architecture } from '../architecture';
import { EMBEDDING, HEAD, headName, layoutOf, lowRankNames, widenedIn, type Weights } from '../weights';
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS, loraScale, readAdapterConfig, type AdapterConfig } from './adapter-config';
import { readDocuments } from './checkpoint';
import type { FileStream, ModelFiles, WeightStream } from './files';
import { assertReadableAs, readHeader, readMatrices, type StoredTensor } from './safetensors';

/** A fine-tuned tokenizer replaces the base's, since it has the added tokens. */
const TOKENIZER_FILES = ['tokenizer.json', 'tokenizer_config.json', 'chat_template.jinja'] as const;
const EMBEDDING_MODULE = 'model.embed_tokens';
const HEAD_MODULE = 'lm_head';
const PART = /^(.*)\.(lora_A\.weight|lora_B\.weight|lora_embedding_A|lora_embedding_B|trainable_tokens_delta)$/;

/** A base model with a PEFT LoRA adapter over it. The name, files and bytes are the adapter's. */
export type Adapter = FileStream;

/** As the base model would name it, without PEFT's wrappers. */
const plainName = (name: string) => name.replace(/^base_model\.model\.|\.(base_layer|token_adapter)(?=\.)/g, '');

export async function inspectAdapter(files: ModelFiles, checkpoint: WeightStream): Promise<Adapter> {
  const { architecture: base, bits } = checkpoint.layout;
  const config = await readAdapterConfig(files);
  if (!files.sizes.has(ADAPTER_WEIGHTS))
    throw new Error(`It has no ${ADAPTER_WEIGHTS}. Save it with safe_serialization.`);
  const tensors = (await readHeader(files, ADAPTER_WEIGHTS)).map((tensor) => ({
    ...tensor,
    name: plainName(tensor.name),
  }));
  if (tensors.length === 0 || tensors.some(({ start, end }) => start === end)) {
    throw new Error(
      `Its ${ADAPTER_WEIGHTS} holds no weights, as after a DeepSpeed ZeRO-3 save. Gather the weights, and save it again.`,
    );
  }
  const addedRows = Object.values<number | number[]>(config.trainable_token_indices ?? []).flat();
  const vocabulary =
    tensors.find(({ name }) => name === EMBEDDING || name === HEAD)?.shape[0] ??
    addedRows.reduce((most, row) => Math.max(most, row + 1), base.vocabulary);
  const isOfVocabulary = (name: string) => name.startsWith(EMBEDDING_MODULE) || name.startsWith(HEAD_MODULE);
  const tiedHead = base.tiedHead && !tensors.some(({ name }) => isOfVocabulary(name));
  const architecture = { ...base, vocabulary, tiedHead };
  const baseShapes = layoutOf(architecture, bits, widenedIn(checkpoint.layout)).shapes;
  const shapes = new Map(tensors.map((tensor) => [tensor.name, shapeOf(tensor, tensors, baseShapes)]));
  const blockShapes = [...shapes].filter(([name]) => !isOfVocabulary(name));

  const documentNames = TOKENIZER_FILES.filter((name) => files.sizes.has(name));
  const needed = [ADAPTER_CONFIG, ADAPTER_WEIGHTS, ...documentNames];
  return {
    name: files.name,
    revision: files.revision,
    files: needed,
    bytes: sum(needed.map((file) => files.sizes.get(file) ?? 0)),
    layout: { architecture, bits, shapes: new Map([...baseShapes, ...blockShapes]) },
    async read(put, onBytes) {
      const weights: Weights = new Map();
      await readMatrices(
        files,
        ADAPTER_WEIGHTS,
        tensors,
        shapes,
        (name, matrix) => void weights.set(name, matrix),
        onBytes,
      );
      for (const [name, matrix] of weights) {
        const [, module, part] = PART.exec(name) ?? [];
        if (!/^lora_(embedding_)?B/.test(part)) continue;
        const scale = loraScale(config, module, matrix.columns);
        floatsOf(matrix).forEach((value, place, values) => (values[place] = value * scale));
      }
      for (const [name] of blockShapes) await put(name, weight(weights, name));
      const original: Weights = new Map();
      const documents = await checkpoint.read(async (name, matrix) => {
        if (isOfVocabulary(name)) original.set(name, matrix);
        else if (!weights.has(name)) await put(name, matrix);
      }, onBytes);
      const [embedding, head] = vocabularyMatrices(config, base, original, weights, vocabulary);
      await put(EMBEDDING, embedding);
      if (!tiedHead) await put(HEAD, head);
      return { ...documents, ...(await readDocuments(files, documentNames, onBytes)) };
    },
  };
}

/** How a tensor is held. Throws if it has no place in the base model. */
function shapeOf(tensor: StoredTensor, all: StoredTensor[], baseShapes: Map<string, MatrixShape>): MatrixShape {
  const [, module, part] = PART.exec(tensor.name) ?? [];
  const target = baseShapes.get(part ? `${module}.weight` : tensor.name);
  const isEmbeddingPart = /embedding/.test(part);
  const down = all.find(({ name }) => name === tensor.name.replace(/_B(?=\.weight$|$)/, '_A'));
  const up = all.find(({ name }) => name === tensor.name.replace(/_A(?=\.weight$|$)/, '_B'));
  if (!target || !down || !up) throw new Error(`Its ${tensor.name} has no place in this base model.`);
  const [rank] = down.shape;
  // An embedding is stored by token, so its input is its rows.
  const [inputs, outputs] = isEmbeddingPart ? [target.rows, target.columns] : [target.columns, target.rows];
  const [rows, columns] = tensor === down ? [rank, inputs] : [outputs, rank];
  const shape: MatrixShape = part ? { rows, columns, bits: 32 } : target;
  assertReadableAs(tensor, shape, 'the base model');
  return shape;
}

/** The embedding and the head, each with what the adapter changes in it. They are read by row, so these are merged. */
function vocabularyMatrices(
  config: AdapterConfig,
  base: Architecture,
  original: Weights,
  weights: Weights,
  rows: number,
) {
  // A copy that was trained alone has left the head behind.
  const isCopy =
    config.modules_to_save?.some((module) => EMBEDDING_MODULE.endsWith(module)) && !config.ensure_weight_tying;
  const followsEmbedding = base.tiedHead && !isCopy;
  const embedding = weights.get(EMBEDDING) ?? weight(original, EMBEDDING);
  const head = weights.get(HEAD) ?? (followsEmbedding ? embedding : weight(original, headName(base)));

  const trainedRows = (module: string): Map<number, Float32Array> | undefined => {
    const listed = config.trainable_token_indices ?? [];
    const tokens = Array.isArray(listed) ? listed : Object.entries(listed).find(([key]) => module.endsWith(key))?.[1];
    const values = weights.get(`${module}.trainable_tokens_delta`);
    if (!values || !tokens) return undefined;
    if (tokens.length !== values.rows) throw new Error('Its trainable_token_indices do not match its weights.');
    return new Map(tokens.map((token, row) => [token, readRow(values, row)]));
  };
  const embeddingParts = ['A', 'B'].map((part) => weights.get(`${EMBEDDING_MODULE}.lora_embedding_${part}`));
  const [headDown, headUp] = lowRankNames(HEAD_MODULE).map((name) => weights.get(name));
  const embeddingRows = trainedRows(EMBEDDING_MODULE);
  const headRows = trainedRows(HEAD_MODULE) ?? (followsEmbedding ? embeddingRows : undefined);
  const [byToken, byWidth] = embeddingParts.map((part) => part && transposed(part));
  return [
    changed(embedding, rows, embeddingRows, byToken && byWidth && [byToken, byWidth]),
    changed(head, rows, headRows, headUp && headDown && [headUp, headDown]),
  ];
}

/** The matrix at `rows` rows, with some rows replaced, plus the product of a low-rank pair. */
function changed(matrix: Matrix, rows: number, replaced?: Map<number, Float32Array>, product?: Matrix[]): Matrix {
  if (rows === matrix.rows && !replaced && !product) return matrix;
  const result = emptyMatrix({ ...matrix, rows });
  const { columns } = matrix;
  for (let row = 0; row < rows; row++) {
    const values = replaced?.get(row) ?? (row < matrix.rows ? readRow(matrix, row) : new Float32Array(columns));
    if (product) {
      const directions = floatsOf(product[1]);
      readRow(product[0], row).forEach((amount, rank) => {
        for (let column = 0; column < columns; column++) values[column] += amount * directions[rank * columns + column];
      });
    }
    writeRows(result, row, values);
  }
  return result;
}

function transposed(matrix: Matrix): Matrix {
  const { rows, columns } = matrix;
  const result = emptyMatrix({ rows: columns, columns: rows, bits: 32 });
  const values = floatsOf(result);
  floatsOf(matrix).forEach((value, place) => (values[(place % columns) * rows + Math.floor(place / columns)] = value));
  return result;
}
