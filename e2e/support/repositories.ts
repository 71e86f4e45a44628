import { LISTED_MODELS } from '../../src/experiments/models/listed';
import { checkpointFiles, checkpointWithNaN, fixture, folderFiles, withJsonChanges } from './fixtures';

/** What the mock Hub holds. */
export const REPOSITORIES = {
  [LISTED_MODELS[0].id]: checkpointFiles(),
  'test/tiny': checkpointFiles(),
  'test/sharded': checkpointFiles('llama'),
  'test/gpt2': checkpointFiles('qwen2', { model_type: 'gpt2' }),
  'test/huge': checkpointFiles('qwen2', {
    hidden_size: 8192,
    num_attention_heads: 64,
    intermediate_size: 29568,
    num_hidden_layers: 80,
  }),
  'test/lora': withJsonChanges(folderFiles(fixture('adapters/resized')), 'adapter_config.json', {
    base_model_name_or_path: 'test/tiny',
  }),
  'test/gated': checkpointFiles(),
  'test/tiny-GGUF': folderFiles(fixture('gguf/qwen2')),
  'test/tiny-ONNX': { 'config.json': Buffer.from('{}'), 'model.onnx': Buffer.from('graph') },
  'test/gpt2-ONNX': folderFiles(fixture('models/gpt2-onnx')),
  'test/nan': checkpointWithNaN(),
};
