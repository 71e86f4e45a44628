import { serve } from '../workers/serve';
import { Probes } from './probes';

serve(new Probes());
