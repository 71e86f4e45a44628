import { serve } from '../../workers/serve';
import { SetReader } from './set-reader';

serve(new SetReader());
