import { afterEach } from 'vitest';
import { clearScratch } from './scratch';

afterEach(clearScratch);
