import { hash } from 'node:crypto';
import type { BlankState } from '../../contract/formats.ts';
import { distinctSpans, joinNotes } from '../../domain/gold.ts';
import { AnswerPlacer, type PlacedAnswer } from '../../domain/place-answer.ts';
import type { NotedQuestion } from '../../domain/types.ts';
import { joinFields } from '../field-paths.ts';
import { honourEdits } from './edited-export.ts';
import { hasAnswer, isGiven, type GivenPassage, type GivenQuestion } from './given.ts';

/** Places a passage's answers. `blankState` decides a question that has neither an answer nor a state. */
export function settleQuestions(
  passage: GivenPassage,
  blankState: (question: GivenQuestion) => BlankState,
): NotedQuestion[] {
  const placer = new AnswerPlacer(passage.text);
  const shownIn = ({ answers, scored }: GivenQuestion): string[] =>
    scored ?? answers.filter(isGiven).map((answer) => answer.text ?? placer.place(answer).text);
  return honourEdits(passage.questions, shownIn).map((given) => {
    // Made from the content, an id is the same in every import, and a repeated row becomes a second answer.
    const key = given.key?.trim() || hash('sha1', JSON.stringify([given.text, passage.text])).slice(0, 16);
    const meta = joinFields(passage.meta, given.meta);
    const question = {
      key,
      text: given.text,
      ...(given.original_id ? { original: given.original_id } : {}),
      ...(meta && { meta }),
    };
    if (given.state === 'unanswerable' || !hasAnswer(given)) {
      const state = given.state === 'answered' ? 'unlabelled' : (given.state ?? blankState(given));
      return { ...question, state, answers: [], spans: [] };
    }
    const final = given.accepted_answers?.length ? given.accepted_answers : undefined;
    const scored = final ?? given.scored?.filter((answer) => answer.trim() !== '');
    let places = given.answers.filter(isGiven);
    if (final)
      places = places.filter(({ text = '', start = -1 }) => start >= 0 || !given.exported_answers?.includes(text));
    else if (places.length === 0) places = (scored ?? []).map((text) => ({ text }));

    const placed = places.map(({ problem, repair, ...answer }): PlacedAnswer => {
      if (problem) return { text: answer.text ?? '', note: { outcome: 'flagged', message: problem } };
      const found = placer.place(answer);
      return repair && !found.note ? { ...found, note: { outcome: 'repaired', message: repair } } : found;
    });
    const answers = [...new Set(scored?.length ? scored : placed.map(({ text }) => text).filter(Boolean))];
    const spans = distinctSpans(placed.flatMap(({ span }) => span ?? []));
    const note =
      placed.length > 0
        ? joinNotes(placed.map(({ note }) => note))
        : { outcome: 'flagged' as const, message: 'The file gives the answer no place in the passage.' };
    return { ...question, state: answers.length > 0 ? 'answered' : 'unlabelled', answers, spans, note };
  });
}
