import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { nodeEngine } from './node-engine';

if (parentPort) expose(nodeEngine('A tiny model needs no GPU.'), nodeEndpoint(parentPort));
