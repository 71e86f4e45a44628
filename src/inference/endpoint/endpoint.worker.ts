import { serve } from '../../workers/serve';
import { EndpointEngine } from './endpoint-engine';

serve(
  new EndpointEngine({
    fetch: (url, init) => fetch(url, init),
    origin: self.origin,
    keyAdvice: 'Give it as the API key.',
  }),
);
