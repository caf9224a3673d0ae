/** The form in which the full-text index gets both a text and what is searched for. It parts words at spaces. */
import { SEPARABLE_CHARACTER } from './words.ts';

/** The index itself sees to the case and accents of Latin letters, and to the usual punctuation. */
const NEEDS_WORK = /[^\0-\xac\xae-\u02ff\u2010-\u2027]/;
/** Ligatures, Arabic's joined shapes, and the full-width and half-width letters and digits. */
const OTHER_SHAPES = /[\ufb00-\ufdff\ufe70-\ufefc\uff00-\uffef]+/g;
/** Scripts whose marks are accents, or vowels that people leave out. Elsewhere, as in Hindi, they spell the word. */
const ACCENTED = /[\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}][\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{M}]*/gu;
const MARK = /\p{M}/gu;
/** A soft hyphen, Arabic's stretching stroke, joiners, and what picks the shape of an emoji or frames it. */
const INVISIBLE = /[\u00ad\u0640\u2060]|\u200d|\u20e3|\p{Variation_Selector}/gu;
const SEPARABLE = new RegExp(String.raw`(?:${SEPARABLE_CHARACTER.source})\p{M}*`, 'gu');

/**
 * Each character of Chinese, Japanese, Thai and Korean stands alone, so a word is a phrase of them. It is then found
 * wherever it stands, though a dictionary would cut it one way by itself and another in its sentence.
 */
export function searchForm(text: string): string {
  if (!NEEDS_WORK.test(text)) return text;
  return text
    .replace(OTHER_SHAPES, (shapes) => shapes.normalize('NFKC'))
    .replace(INVISIBLE, '')
    .replace(ACCENTED, (word) => word.normalize('NFD').replace(MARK, ''))
    .normalize('NFC')
    .replace(SEPARABLE, ' $& ');
}
