// AssemblyScript. Each kernel does one task of a job, and takes that task's number and its thread's scratch first.
export { attend, placeHeads } from './attention';
export { multiply, tileInputs } from './products';
export { gate, normalise, normaliseHeads, summarise } from './rows';
export { attendBack, gatherHeads } from './attention-back';
export { addOuter, multiplyBack } from './products-back';
export { addRows, crossEntropy, gateBack, normaliseBack, scaleSlopes } from './rows-back';
