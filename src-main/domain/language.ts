/** What can be told of a text's language. */
import { wordsOf } from './words.ts';

/** Frequent in English prose, and no frequent words of the other languages that use its alphabet. */
const ENGLISH_WORDS = new Set(
  'the and of that with from this which what who when where why how were are it not by does did has have'.split(' '),
);
/** English prose has about four times this. */
const LEAST_SHARE = 0.04;

/** Tells only English from the rest, which is all that the good starts differ in. */
export function isEnglish(text: string): boolean {
  // A script without spaces counts by its characters, so that a few quoted English words do not outweigh it.
  const words = text.toLowerCase().match(/\p{Script=Han}|\p{Script=Hiragana}|\p{Script=Thai}|\p{L}+/gu) ?? [];
  return words.filter((word) => ENGLISH_WORDS.has(word)).length >= LEAST_SHARE * words.length;
}

/** The ways of writing that have scoring rules of their own. */
export type Script = 'chinese' | 'japanese' | 'korean' | 'devanagari' | 'arabic' | 'other';

const CHARACTERS_READ = 600;
/** Spares most text the counting. Dashes, quotation marks and symbols lie between these ranges. */
const MAY_HAVE_OWN_RULES = /[\u0600-\u097f\u3040-\ud7af]/;
/** About a word each: a character of Chinese or Japanese, or a run of letters. */
const WORD_OF_SCRIPT =
  /(?<han>\p{sc=Han})|(?<kana>[\p{sc=Hiragana}\p{sc=Katakana}])|(?<korean>\p{sc=Hangul}+)|(?<devanagari>\p{sc=Devanagari}+)|(?<arabic>\p{sc=Arabic}[\p{sc=Arabic}\p{M}]*)|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー])[\p{L}\p{M}])+/gu;
/** Persian and Urdu are written in Arabic's script with these letters more, and have no use for its article. */
const NOT_ARABIC = /[پچژگکیےٹڈڑ]/;
/** Of the characters of Japanese, half or more are usually kana. */
const LEAST_KANA = 0.1;

/** The script of most of a text's words, judged by its start. */
export function scriptOf(text: string): Script {
  const start = text.slice(0, CHARACTERS_READ);
  if (!MAY_HAVE_OWN_RULES.test(start)) return 'other';
  const words = [...start.matchAll(WORD_OF_SCRIPT)];
  const of = (group: string): string[] => words.flatMap(({ groups }) => groups![group] ?? []);
  const isMost = (count: number): boolean => 2 * count > words.length;
  const han = of('han').length;
  const kana = of('kana').length;
  const korean = of('korean').length;
  // Korean gives names and terms in Chinese characters too.
  if (3 * korean > han && isMost(korean + han)) return 'korean';
  if (isMost(han + kana)) return kana >= LEAST_KANA * (han + kana) ? 'japanese' : 'chinese';
  if (isMost(of('devanagari').length)) return 'devanagari';
  const arabic = of('arabic');
  const isArabic = 5 * arabic.filter((word) => NOT_ARABIC.test(word)).length < arabic.length;
  return isMost(arabic.length) && isArabic ? 'arabic' : 'other';
}

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** By most of its words. HTML's own guess goes by the first letter, and so fails on Arabic that starts with "NFL". */
export function isRightToLeft(text: string): boolean {
  const start = text.slice(0, CHARACTERS_READ);
  if (!RIGHT_TO_LEFT.test(start)) return false;
  const words = wordsOf(start).filter((word) => /\p{L}/u.test(word));
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= words.length;
}

/** For HTML's `dir`. */
export const directionOf = (text: string): 'rtl' | 'ltr' => (isRightToLeft(text) ? 'rtl' : 'ltr');
