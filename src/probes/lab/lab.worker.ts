import { serve } from '../../workers/serve';
import { LabProbes } from './lab-probes';

serve(new LabProbes());
