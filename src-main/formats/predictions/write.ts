/** Writes a run's answers as scorers read them. */
import type { Prediction } from '../../domain/types.ts';
import { csvText } from '../tables/csv.ts';

type Answer = Pick<Prediction, 'key' | 'text'>;

/** Sorted by id in code points, as Python sorts. A scorer reads it, so each answer is written exactly. */
export function submissionCsv(answers: Answer[]): string {
  const sorted = answers
    .map(({ key, text }) => ({ order: Buffer.from(key), cells: [key, text] }))
    .sort((a, b) => a.order.compare(b.order));
  return csvText([['Id', 'Predicted'], ...sorted.map(({ cells }) => cells)]);
}

export function predictionsJson(answers: Answer[]): string {
  return `{\n${answers.map(({ key, text }) => `  ${JSON.stringify(key)}: ${JSON.stringify(text)}`).join(',\n')}\n}\n`;
}
