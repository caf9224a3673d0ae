import { csvText } from '../../src-main/formats/tables/csv.ts';

/** Three questions, each with a model's `guess`. The last gold is the second of two occurrences. */
export const ORCHARD = [
  ['Who prunes the pears?', 'Every March the pears are pruned by Odile Marsh.', 'Odile Marsh', 'Odile Marsh'],
  ['When was the press bought?', 'The cider press was bought in 1962 from a cousin.', '1962', 'in 1962'],
  ['What do the geese eat?', 'Nobody mows clover here. The geese eat clover all summer.', 'clover', 'clover'],
].map(([question, context, answer, guess], i) => {
  const start = context.lastIndexOf(answer);
  return { id: `o${i + 1}`, question, context, answer, start, end: start + answer.length, guess };
});

export const GOLDS = ORCHARD.map(({ answer, start, end }) => ({
  state: 'answered',
  answers: [answer],
  spans: [{ start, end }],
}));

/** What the guesses score. */
export const GUESSED = { answered: 3, missing: 0, unknown: 0, em: 200 / 3, f1: 800 / 9 };

export const csv = (header, toCells, rows = ORCHARD) => csvText([header.split(','), ...rows.map(toCells)]);
