/** Haystack's annotation exports are SQuAD with a few more fields, and `readSquad` reads them. */
import { squadAnswer, squadDocument, squadQuestion } from './squad.ts';
import { oneAnswerEach, writtenQuestions, type Outgoing } from './written.ts';

export function writeHaystack(dataset: Outgoing): AsyncIterable<string> {
  let documents = 0;
  let answers = 0;
  return squadDocument(dataset, (passage) => {
    const document_id = ++documents;
    const qas = writtenQuestions(passage).flatMap((question) => {
      const id = /^(0|[1-9]\d{0,14})$/.test(question.key) ? Number(question.key) : question.key;
      // A second answer is the question again, under the same id.
      return oneAnswerEach(question).map((answer) => ({
        ...squadQuestion({ ...question, written: answer ? [answer] : [] }, true),
        id,
        answers: answer
          ? [{ answer_id: ++answers, document_id, question_id: id, ...squadAnswer(answer), answer_end: answer.end }]
          : [],
      }));
    });
    return { context: passage.text, document_id, qas };
  });
}
