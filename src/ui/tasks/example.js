export default {
  title: 'Running total',
  types: ['Small digits', 'Any digits'],
  lengths: [2, 9],
  // type counts from 1. random() is seeded, and gives a number from 0 up to 1.
  item({ type, length, random }) {
    const below = type === 1 ? 4 : 10;
    const digits = Array.from({ length }, () => Math.floor(random() * below));
    // Each total keeps only its last digit.
    let total = 0;
    const totals = digits.map((digit) => (total = (total + digit) % 10));
    return { question: `totals: ${digits.join(' ')}`, answer: totals.join(' ') };
  },
};
