import * as z from 'zod';

// Zod would try to compile its schemas, which the security policy forbids. This must run before any is made.
z.config({ jitless: true });
