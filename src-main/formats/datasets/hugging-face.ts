/** Writes the rows of the Hugging Face hub's SQuAD. `readRows` reads them. */
import { jsonLines } from '../json-chunks.ts';
import type { JsonObject } from '../json.ts';
import { metaColumns } from './meta-columns.ts';
import { listCell, writtenQuestions, type Outgoing } from './written.ts';

/** Every row has every field, since Arrow wants one schema for all. */
export async function* huggingFaceRows(dataset: Outgoing): AsyncGenerator<JsonObject> {
  const { scoring, passages } = dataset;
  const columns = metaColumns(dataset);
  for await (const passage of passages) {
    for (const { key, text, state, written, extras, meta } of writtenQuestions(passage)) {
      yield {
        id: key,
        title: passage.title,
        context: passage.text,
        question: text,
        answers: { text: written.map(({ text }) => text), answer_start: written.map(({ start }) => start) },
        domain: passage.domain,
        state,
        accepted_answers: listCell(extras.accepted_answers),
        exported_answers: listCell(written.map(({ text }) => text)),
        original_id: extras.original_id ?? '',
        scoring,
        ...Object.fromEntries(columns.map(({ header, of }) => [header, of(meta)])),
      };
    }
  }
}

export const writeJsonRows = (dataset: Outgoing): AsyncIterable<string> => jsonLines(huggingFaceRows(dataset));
