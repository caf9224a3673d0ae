import type { Recipe } from '../contract/recipe.ts';
import { countWhile } from '../domain/bisect.ts';
import { isEnglish } from '../domain/language.ts';
import { remember } from '../domain/remember.ts';
import { sentenceStarts } from '../domain/sentences.ts';
import { trimSpan } from '../domain/spans.ts';
import type { Span } from '../domain/types.ts';
import { hasUnspaced, isMostlyUnspaced, uncutRuns, wordSpans } from '../domain/words.ts';
import { carriesMeaningElsewhere } from './other-languages.ts';
import { carriesMeaning } from './vocabulary.ts';

const LESS_OUTER_PUNCTUATION = /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?/su;
const ALPHANUMERIC = /[\p{L}\p{N}]/u;
const SPACE = /\s/;
/** A dictionary cuts a name that it does not know into its characters. */
const MOST_WORDS_OF_NAME = 3;

export function isSpaceAt(text: string, index: number): boolean {
  const unit = text.charCodeAt(index);
  return unit < 128 ? unit === 32 || (unit >= 9 && unit <= 13) : SPACE.test(text.charAt(index));
}

function isPlainLetterAt(text: string, index: number): boolean {
  const lowerCase = text.charCodeAt(index) | 32;
  return lowerCase >= 97 && lowerCase <= 122;
}

/** Widens a span to the white space on both sides. */
export function wholeRun(text: string, { start, end }: Span): Span {
  while (start > 0 && !isSpaceAt(text, start - 1)) start--;
  while (end < text.length && !isSpaceAt(text, end)) end++;
  return { start, end };
}

/** Whether a letter or digit comes before the next white space, going one way from an offset. */
export function adjoinsLetters(text: string, offset: number, step: 1 | -1): boolean {
  let far = offset;
  const passed = (): number => (step > 0 ? far : far - 1);
  while (passed() >= 0 && passed() < text.length && !isSpaceAt(text, passed())) {
    far += step;
    // Two units, for a letter that takes both.
    const last = step > 0 ? text.slice(Math.max(offset, far - 2), far) : text.slice(far, Math.min(offset, far + 2));
    if (ALPHANUMERIC.test(last)) return true;
  }
  return false;
}

/** Narrows a span to its first and last letter or digit; nothing when it has none. */
export function bare(text: string, { start, end }: Span): Span | undefined {
  if (start === end) return undefined;
  if (isPlainLetterAt(text, start) && isPlainLetterAt(text, end - 1)) return { start, end };
  const match = LESS_OUTER_PUNCTUATION.exec(text.slice(start, end));
  return match ? { start: start + match.index, end: start + match.index + match[0].length } : undefined;
}

/** A question or a passage, split once for all its variants. */
export class SplitText {
  readonly text: string;
  /** Where words are not spaced, neither kind of run is one. */
  readonly #kind: Recipe['words'] | 'segmented';
  #isEnglish?: boolean;
  /** Each word's start and end in turn. An object for each would cost more than all the editing. */
  #edges?: Int32Array;
  #sentences?: Span[];
  #runs?: Int32Array;
  /** Kept, since each word of a long run would read all of it. */
  readonly #runCarriesMeaning = remember((run: number) =>
    this.#carriesMeaning(this.text.slice(this.#runs![2 * run], this.#runs![2 * run + 1])),
  );

  constructor(text: string, kind: Recipe['words']) {
    this.text = text;
    this.#kind = isMostlyUnspaced(text) ? 'segmented' : kind;
  }

  get isSegmented(): boolean {
    return this.#kind === 'segmented';
  }

  get wordCount(): number {
    this.#edges ??= WORD_EDGES[this.#kind](this.text);
    return this.#edges.length / 2;
  }

  /** An empty span for an index at which there is no word. */
  word(index: number): Span {
    if (index < 0 || index >= this.wordCount) return { start: 0, end: 0 };
    return { start: this.#edges![2 * index], end: this.#edges![2 * index + 1] };
  }

  /** Whether the run between white space that holds this word is one that must stay as it is. */
  isInMeaningfulRun(word: Span): boolean {
    if (this.#kind !== 'alphanumeric') return this.#carriesMeaning(this.slice(word));
    const runs = (this.#runs ??= runsBetweenSpace(this.text));
    return this.#runCarriesMeaning(countWhile(runs.length / 2, (run) => runs[2 * run + 1] <= word.start));
  }

  #carriesMeaning(run: string): boolean {
    return carriesMeaning(run) || carriesMeaningElsewhere(run, () => (this.#isEnglish ??= isEnglish(this.text)));
  }

  /** Whether what stands between two spaces is more than a word or a name, as a quotation in Chinese is. */
  isPhrase(word: Span): boolean {
    return hasUnspaced(this.slice(word)) && wordSpans(this.text, word).length > MOST_WORDS_OF_NAME;
  }

  get sentences(): Span[] {
    return (this.#sentences ??= splitSentences(this.text));
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The word before or after a word, in lower case; empty when there is none, or punctuation lies between them. */
  beside(index: number, side: -1 | 1): string {
    const word = bare(this.text, this.word(index));
    const other = bare(this.text, this.word(index + side));
    if (!word || !other) return '';
    const between = side < 0 ? this.text.slice(other.end, word.start) : this.text.slice(word.end, other.start);
    return between.trim() === '' ? this.slice(other).toLowerCase() : '';
  }
}

let scratch = new Int32Array(0);

function runsBetweenSpace(text: string): Int32Array {
  if (scratch.length <= text.length) scratch = new Int32Array(2 * text.length + 2);
  const edges = scratch;
  let count = 0;
  for (let i = 0; i < text.length; i++) {
    // An odd count means that a word is open.
    if (isSpaceAt(text, i) === ((count & 1) === 1)) edges[count++] = i;
  }
  if (count & 1) edges[count++] = text.length;
  return edges.slice(0, count);
}

const edgesOf = (words: Span[]): Int32Array => Int32Array.from(words.flatMap(({ start, end }) => [start, end]));

const WORD_EDGES = {
  whitespace: runsBetweenSpace,
  alphanumeric: (text: string) => edgesOf(uncutRuns(text)),
  segmented: (text: string) => edgesOf(wordSpans(text)),
};

/** Without the white space between them. */
function splitSentences(text: string): Span[] {
  const starts = sentenceStarts(text);
  return starts.flatMap((start, i) => trimSpan(text, { start, end: starts[i + 1] ?? text.length }) ?? []);
}
