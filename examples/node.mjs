// node examples/node.mjs
import { items, report, run, score } from 'lengthwise';

// Items can go to any model, and its responses are scored as Lengthwise scores its own.
const [item] = items({ task: 'addition', types: [2], lengths: [3] });
const { correct } = score(item, `The sum is ${item.answer}.`);
console.log(`${item.prompt} → ${correct}`);

// Or Lengthwise runs the model: a built-in one, a Hub id or a folder.
const finished = await run({ model: 'tiny-sequence', perCell: 4 });
for (const { length, correct, n } of report(finished).lengths) console.log(`Length ${length}: ${correct} of ${n}`);
