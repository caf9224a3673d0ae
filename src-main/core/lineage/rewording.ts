/** Whether a question that Spanwise did not generate is another one in other words. */
import { scoredTokens, wordF1 } from '../../domain/metrics.ts';
import { isMostlyUnspaced, wordsOf } from '../../domain/words.ts';
import type { Db } from '../../store/database.ts';
import { passageTextOf, wordingOf, type Wording } from '../../store/lineage/marks.ts';

/** The word F1 from which two texts count as worded alike. */
const ALIKE = 0.5;

/** Whatever a dataset's rules, since the two questions may come from two datasets. */
const comparedWords = (text: string): string[] =>
  isMostlyUnspaced(text) ? wordsOf(text) : scoredTokens(text, 'squad1');

const areAlike = (a: string, b: string): boolean => wordF1(comparedWords(a), comparedWords(b), 'squad1') >= ALIKE;

const sharesAnswer = (a: Wording, b: Wording): boolean =>
  a.answers.some((answer) => b.answers.some((known) => areAlike(answer, known)));

/** For two questions on one passage, with nothing else to say that they belong together. */
export const isRewording = (a: Wording, b: Wording): boolean => areAlike(a.text, b.text) && sharesAnswer(a, b);

/** For a question that is known to have been made from the other. */
export const isLikeOnItsPassage = (a: Wording, b: Wording): boolean => areAlike(a.text, b.text) || sharesAnswer(a, b);

/** The same question on another passage is a new one: many tasks ask every passage the same. */
export function isStillLike(db: Db, questionId: number, sourceId: number): boolean {
  const [made, source] = [questionId, sourceId].map((id) => wordingOf(db, id));
  if (!made || !source || !isLikeOnItsPassage(made, source)) return false;
  if (made.passage === source.passage) return true;
  const [a, b] = [questionId, sourceId].map((id) => passageTextOf(db, id).trim());
  return areAlike(a, b) || a.includes(b) || b.includes(a);
}
