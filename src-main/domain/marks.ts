import { withoutEndMarker } from './no-answer-markers.ts';

/**
 * A mark is a number that stands for a passage or a question wherever it turns up. Letter case, accents, spacing and
 * sentence punctuation play no part in it. Workspaces store marks, so how they are made must never change.
 */
export type Mark = number;

const NOT_ASCII = /\P{ASCII}/u;
const IGNORED_BEYOND_ASCII = /(?!\p{ASCII})[\p{P}\p{Z}\p{C}]|[\u0300-\u036f]/gu;
const IGNORED_PUNCTUATION = `.,;:!?'"\`()[]-`;

/** Each ASCII character as it counts; 0 for one that does not. Symbols count, since "C++" is not "C#". */
const ASCII = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return code <= 32 || IGNORED_PUNCTUATION.includes(character) ? 0 : character.toUpperCase().charCodeAt(0);
});

/** Through lower case first, so that "ß", "ẞ" and "ss" meet. */
const fold = (text: string): string =>
  NOT_ASCII.test(text) ? text.normalize('NFKD').toLowerCase().toUpperCase().replace(IGNORED_BEYOND_ASCII, '') : text;

function scramble(bits: number): number {
  const mixed = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
}

/** 53 bits, in one pass: stripping a passage for a library's hash would take longer than augmenting it. */
function hash(text: string, seed: Mark): Mark {
  let low = seed | 0;
  let high = (seed / 2 ** 32) ^ 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    const code = unit < 128 ? ASCII[unit] : unit;
    if (code === 0) continue;
    low = Math.imul(((low << 13) | (low >>> 19)) ^ code, 0x9e3779b1);
    high = Math.imul(((high << 17) | (high >>> 15)) ^ code, 0x5bd1e995);
  }
  return (scramble(high + scramble(low)) >>> 11) * 2 ** 32 + (scramble(low + scramble(high + 1)) >>> 0);
}

/** Format 1 imported a passage with its no-answer marker. */
export const passageMark = (text: string): Mark => hash(fold(withoutEndMarker(text)), 0);

export const questionMark = (passage: Mark, question: string): Mark => hash(fold(question), passage);
