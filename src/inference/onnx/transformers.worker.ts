import { ort } from '../../compute/gpu/browser-runtime';
import { serve } from '../../workers/serve';
import { browserDevice } from '../backends/browser-device';
import { OnnxEngine } from './onnx-engine';

serve(new OnnxEngine(ort, browserDevice()));
