import { report, run } from 'lengthwise';

const onResult = (_result, value, max) => Object.assign(document.querySelector('progress'), { value, max });
const finished = await run({ model: 'tiny-sequence', perCell: 4 }, { onResult });

for (const { length, correct, n } of report(finished).lengths) {
  const row = document.querySelector('ul').appendChild(document.createElement('li'));
  row.textContent = `Length ${length}: ${correct} of ${n}`;
}
