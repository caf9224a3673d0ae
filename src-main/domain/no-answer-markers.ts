/** QuAC and SubjQA end every passage with a word that stands for "no answer", and give that word as the answer. */

const MARKERS = ['CANNOTANSWER', 'ANSWERNOTFOUND'];

export const looksLikeMarker = (answer: string): boolean => MARKERS.includes(answer.trim());

/** In a passage that uses the word itself, it is an answer like any other. */
export const isMarker = (answer: string, passage: string): boolean =>
  looksLikeMarker(answer) && !passage.includes(answer.trim());

export function withoutEndMarker(text: string): string {
  const trimmed = text.trimEnd();
  const marker = MARKERS.find((marker) => trimmed.endsWith(` ${marker}`));
  return marker ? withoutEndMarker(trimmed.slice(0, -marker.length - 1)) : text;
}
