/** Sets of passages and lists of questions, in the same words in the window and on the command line. */

/** A small one of the good starts that has learnt to say "no answer". */
export const ABSTAINING_MODEL = 'deepset/tinyroberta-squad2';

const BULLET_OR_NUMBER = /^(?:[-*•]|\d{1,3}[.)])\s+/;

/** A list as people type or paste one: a question on each line, perhaps numbered. */
export function questionsIn(text: string): string[] {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim().replace(BULLET_OR_NUMBER, ''));
  return [...new Set(lines.filter(Boolean))];
}
