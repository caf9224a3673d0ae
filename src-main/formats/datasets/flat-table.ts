/** Writes a dataset as a table with an answer a row. `readRows` reads it. */
import { csvText, guard } from '../tables/csv.ts';
import { flatValue, metaColumns } from './meta-columns.ts';
import { listCell, oneAnswerEach, writtenQuestions, type Outgoing } from './written.ts';

const OWN_HEADERS = [
  'id',
  'domain',
  'title',
  'question',
  'context',
  'answer',
  'answer_start',
  'state',
  'accepted_answers',
  'original_id',
  'scoring',
  'exported_answers',
];

export const flatHeaders = (dataset: Outgoing): string[] => [
  ...OWN_HEADERS,
  ...metaColumns(dataset).map(({ header }) => header),
];

/** Cells under `flatHeaders`. A second answer is a second row with the same id. */
export async function* flatRows(dataset: Outgoing): AsyncGenerator<(string | number | boolean)[]> {
  const { scoring, passages } = dataset;
  const columns = metaColumns(dataset);
  for await (const passage of passages) {
    for (const question of writtenQuestions(passage)) {
      const { accepted_answers, original_id = '' } = question.extras;
      for (const answer of oneAnswerEach(question)) {
        yield [
          ...[question.key, passage.domain, passage.title, question.text, passage.text],
          ...[answer?.text ?? '', answer && answer.start >= 0 ? answer.start : '', question.state],
          ...[listCell(accepted_answers), original_id ?? '', scoring, listCell(answer ? [answer.text] : [])],
          ...columns.map(({ of }) => flatValue(of(question.meta)) ?? ''),
        ];
      }
    }
  }
}

export async function* writeDelimited(dataset: Outgoing, delimiter: string): AsyncGenerator<string> {
  yield `\uFEFF${csvText([flatHeaders(dataset)], delimiter)}`;
  for await (const cells of flatRows(dataset)) yield csvText([cells.map(guard)], delimiter);
}
