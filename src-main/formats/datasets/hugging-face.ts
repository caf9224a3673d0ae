/** Writes the rows of the Hugging Face hub's SQuAD. `readRows` reads them. */
import { jsonLines } from '../json-chunks.ts';
import type { JsonObject } from '../json.ts';
import { listCell, writtenQuestions, type Outgoing } from './written.ts';

/** Every row has every field, since Arrow wants one schema for all. */
export async function* huggingFaceRows({ scoring, passages }: Outgoing): AsyncGenerator<JsonObject> {
  for await (const passage of passages) {
    for (const { key, text, state, written, extras } of writtenQuestions(passage)) {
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
      };
    }
  }
}

export const writeJsonRows = (dataset: Outgoing): AsyncIterable<string> => jsonLines(huggingFaceRows(dataset));
