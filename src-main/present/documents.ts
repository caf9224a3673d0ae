/** Sets of passages and lists of questions, in the same words in the window and on the command line. */

/** A small one of the good starts that has learnt to say "no answer". */
export const ABSTAINING_MODEL = 'deepset/tinyroberta-squad2';

const BULLET_OR_NUMBER = /^(?:[-*•]|\d{1,3}[.)])\s+/;
/** A column's header, or a Markdown heading that asks nothing. */
const TITLE = /^(questions?:?|#{1,6} [^?]*)$/i;

/** A spreadsheet puts quotes around a cell that holds a comma. */
const unquoted = (line: string): string =>
  /^"[^"]*"$/.test(line.replaceAll('""', '')) ? line.slice(1, -1).replaceAll('""', '"') : line;

/** A list as people type or paste one: a question on each line, perhaps numbered. */
export function questionsIn(text: string): string[] {
  const lines = text.split(/[\r\n]+/).map((line) => unquoted(line.trim()).replace(BULLET_OR_NUMBER, ''));
  return [...new Set(lines.filter((line) => line && !TITLE.test(line)))];
}
