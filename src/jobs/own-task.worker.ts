import { moduleReader } from '../tasks/own/from-module';
import { serve } from '../workers/serve';

serve({ read: async (code: string, rounds?: number) => (await moduleReader())(code, rounds) });
