import { expose } from 'comlink';
import { browserPlatform } from './browser-platform';
import { Engine } from './engine';

expose(new Engine(browserPlatform));
