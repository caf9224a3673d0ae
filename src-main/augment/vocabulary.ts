/** The English words that techniques treat specially. */
import { hasUnspaced, wordsOf } from '../domain/words.ts';

export const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

export const QUESTION_WORDS = wordSet('what which who whom whose when where why how whether');

const NEGATIONS = wordSet(`no not never none nor neither nobody nothing nowhere cannot without except unless non
  hardly scarcely barely`);

const NUMBERS = wordSet(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
  billion trillion dozen hundreds thousands millions billions dozens half quarter once twice thrice first second third
  fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth
  eighteenth nineteenth twentieth thirtieth fortieth fiftieth hundredth thousandth thirds fourths fifths`);

/** After "how", these are part of the question word. */
export const DEGREES = wordSet('many much long old far often big large high tall deep wide fast soon heavy');

/** With "according" and "passage", by which questions point to their text. */
export const STOP_WORDS = wordSet(`a an the this that these those each every either any some all both few many much more
  most less least other others another such own same several i me my mine myself we us our ours ourselves you your
  yours yourself yourselves he him his himself she her hers herself it its itself they them their theirs themselves
  someone something anyone anything everyone everything somebody anybody everybody am is are was were be been being have
  has had having do does did doing done can could may might must shall should will would ought about above across
  after against along among around as at before behind below beneath beside besides between beyond by despite down
  during for from in inside into like near of off on onto out outside over past per since through throughout till to
  toward towards under until up upon via with within and but or so yet if because although though while whereas than
  then thus there here now again also just only too very even ever still else well further however according passage s t d ll m re ve`);

const PARTS = /\p{N}[\p{N}.,]*(?<![.,])|\p{L}[\p{L}\p{M}]*(?:['’]t(?!\p{L}))?/gu;
const DIGIT = /\p{N}/u;

/** The words and figures of a text in lower case, with "don't" kept whole. */
export function partsOf(text: string): string[] {
  const parts: string[] = text.toLowerCase().match(PARTS) ?? [];
  return hasUnspaced(text) ? parts.flatMap((part) => (hasUnspaced(part) ? wordsOf(part) : part)) : parts;
}

export const isNegation = (part: string): boolean => NEGATIONS.has(part) || /n['’]t$/.test(part);
export const isFigure = (part: string): boolean => DIGIT.test(part);
export const isNumberWord = (part: string): boolean => NUMBERS.has(part);

const isMeaningful = (part: string): boolean =>
  QUESTION_WORDS.has(part) || isNegation(part) || isFigure(part) || isNumberWord(part);

/** Whether a word is or holds a question word, a negation or a number. */
export function carriesMeaning(word: string): boolean {
  return /^[a-zA-Z]+$/.test(word) ? isMeaningful(word.toLowerCase()) : partsOf(word).some(isMeaningful);
}

/** Whether a word may be replaced by a synonym, or be one: no stop word, digit or capital. */
export const isContentWord = (word: string): boolean =>
  /^\p{Ll}{2,}(?:-\p{Ll}+)*$/u.test(word) && !STOP_WORDS.has(word) && !QUESTION_WORDS.has(word);
