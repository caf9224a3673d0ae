/** What each official scorer makes of a text. They are Python, whose `\b` and white space are not JavaScript's. */
import { spaceTokens } from './treebank.ts';
import type { Scoring } from './types.ts';

export interface Normalized {
  /** What EM compares. */
  normalized: string;
  /** What F1 counts: words, or under some rules characters. */
  words: string[];
}

export interface Scorer {
  read(text: string): Normalized;
  /** F1 counts the longest run of tokens that both texts have, and not all that they share. */
  countsLongestRun?: boolean;
  /** As in SQuAD 2.0: a gold without tokens is left out, and an empty answer is right when no other is left. */
  dropsEmptyGolds?: boolean;
}

const SPACE = String.raw`\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000`;
const WORD = new RegExp(`[^${SPACE}]+`, 'g');
const PUNCTUATION = /[!-/:-@[-`{-~]/g;
const ANY_PUNCTUATION = new RegExp(String.raw`${PUNCTUATION.source}|\p{P}`, 'gu');
/** Only the ideographs that Unicode began with count one by one. */
const IDEOGRAPH = /[\u4e00-\u9fa5]/g;

const split = (text: string): string[] => text.match(WORD) ?? [];
const ofWords = (words: string[]): Normalized => ({ words, normalized: words.join(' ') });
const anyWordOf = (words: string[]): RegExp =>
  new RegExp(String.raw`(?<![\p{L}\p{N}])(?:${words.join('|')})(?![\p{L}\p{N}])`, 'gu');

export const ARTICLES = ['a', 'an', 'the'];
const ARTICLE = anyWordOf(ARTICLES);
const AROUND_ARTICLE = new RegExp(`(${ARTICLE.source})`, 'u');

export const withoutCaseOrPunctuation = (text: string): string => text.toLowerCase().replace(PUNCTUATION, '');

const squad = (text: string): Normalized => ofWords(split(withoutCaseOrPunctuation(text).replace(ARTICLE, ' ')));

// SQuAD's in steps, for a reader that needs the words' places.
const ASCII_PUNCTUATION = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code).search(PUNCTUATION) === 0);
export const isScorerPunctuation = (code: number): boolean => code < 128 && ASCII_PUNCTUATION[code];
export const isScorerSpace = (code: number): boolean =>
  code === 32 || ((code < 32 || code > 127) && String.fromCharCode(code).search(WORD) < 0);
export const splitAtArticles = (chunk: string): string[] =>
  AROUND_ARTICLE.test(chunk) ? chunk.split(AROUND_ARTICLE).filter(Boolean) : [chunk];

/** `space` turns a language's articles into spaces, or puts spaces between its tokens. */
const mlqa = (space: (text: string) => string): Scorer => ({
  read: (text) => ofWords(split(space(text.toLowerCase().replace(ANY_PUNCTUATION, '')))),
});

function mlqaWithout(articles: string): Scorer {
  const pattern = anyWordOf(articles.split(' '));
  return mlqa((text) => text.replace(pattern, ' '));
}

const CMRC_PUNCTUATION = /[-:_*^/\\~`+=，。：？！“”；’《》·、「」（）－～『』]/g;
const BETWEEN_IDEOGRAPHS = /[^\u4e00-\u9fa5]+/g;

function strip(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && isScorerSpace(text.charCodeAt(start))) start++;
  while (start < end && isScorerSpace(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/** The spaces within an answer count for EM, and not for F1. */
function cmrc(text: string): Normalized {
  const normalized = strip(text.toLowerCase()).replace(CMRC_PUNCTUATION, '');
  return { normalized, words: split(normalized.replace(BETWEEN_IDEOGRAPHS, spaceTokens).replace(IDEOGRAPH, ' $& ')) };
}

const KORQUAD_QUOTES = /['"《》<>〈〉()‘’]/g;

function korquad(text: string): Normalized {
  const words = split(withoutCaseOrPunctuation(text.replace(KORQUAD_QUOTES, ' ')));
  return { normalized: words.join(' '), words: Array.from(words.join('')) };
}

/** Spaces and punctuation are characters like any other. */
function jsquad(text: string): Normalized {
  const normalized = split(text.toLowerCase().replace(/(?<!。)。+$/, '')).join(' ');
  return { normalized, words: Array.from(normalized) };
}

export const SCORERS: Record<Scoring, Scorer> = {
  squad1: { read: squad },
  squad2: { read: squad, dropsEmptyGolds: true },
  // Also within a word, as the official scorer does.
  'mlqa-ar': mlqa((text) => text.replaceAll('ال', ' ')),
  'mlqa-de': mlqaWithout('ein eine einen einem eines einer der die das den dem des'),
  'mlqa-en': mlqaWithout(ARTICLES.join(' ')),
  'mlqa-es': mlqaWithout('un una unos unas el la los las'),
  'mlqa-hi': mlqa((text) => text),
  'mlqa-vi': mlqaWithout('của là cái chiếc những'),
  'mlqa-zh': mlqa((text) => text.replace(IDEOGRAPH, ' $& ')),
  cmrc: { read: cmrc, countsLongestRun: true },
  korquad: { read: korquad },
  jsquad: { read: jsquad, dropsEmptyGolds: true },
};
