import { serve } from '../workers/serve';
import { browserPlatform } from './backends/browser-platform';
import { Engine } from './engine';

serve(new Engine(browserPlatform()));
