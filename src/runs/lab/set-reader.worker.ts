import { expose } from 'comlink';
import { SetReader } from './set-reader';

expose(new SetReader());
