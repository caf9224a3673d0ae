import { isMarker, withoutEndMarker } from '../../domain/no-answer-markers.ts';
import type { FileAnswer, GivenPassage, GivenQuestion } from './given.ts';

/** Takes the marker off a passage's end, where a model could pick it, and reads it as "no answer" in the golds. */
export function readMarkers(given: GivenPassage): GivenPassage {
  const passage = withoutEndMarker(given.text);
  const hadMarker = passage !== given.text;
  const isSpan = (text = ''): boolean => !isMarker(text, passage);
  // A labeller's selection may run on into the marker.
  const clip = (text: string): string => (hadMarker ? withoutEndMarker(text) : text);
  const clipAnswer = (answer: FileAnswer): FileAnswer => {
    const text = answer.text && clip(answer.text);
    if (text === answer.text) return answer;
    return { ...answer, text, end: answer.end === undefined ? undefined : [...passage].length };
  };

  const read = (question: GivenQuestion): GivenQuestion => {
    const labels = question.scored ?? question.answers.map(({ text }) => text);
    const markers = labels.filter((text) => !isSpan(text)).length;
    if (markers === 0 && !hadMarker) return question;
    // QuAC's scorer goes by the majority of a question's labels, and gives a tie to "no answer".
    if (markers > 0 && markers * 2 >= labels.length) {
      const none = { answers: [], scored: undefined, accepted_answers: undefined, exported_answers: undefined };
      return { ...question, ...none, state: 'unanswerable' };
    }
    return {
      ...question,
      answers: question.answers.filter(({ text }) => isSpan(text)).map(clipAnswer),
      scored: question.scored?.filter(isSpan).map(clip),
      accepted_answers: question.accepted_answers?.filter(isSpan).map(clip),
    };
  };
  return { ...given, text: passage, questions: given.questions.map(read) };
}
