import { browserPlatform } from '../inference/backends/browser-platform';
import { serve } from '../workers/serve';
import { TrainingEngine } from './training-engine';

serve(new TrainingEngine(browserPlatform()));
