/** A passage as the decoder cuts it, into tokens, beside what the scorer makes of it, which is words. */
import { countWhile } from './bisect.ts';
import { isWordCharacter } from './locate.ts';
import { isArticle, isScorerPunctuation, scorerChunks, splitAtArticles, withoutCaseOrPunctuation } from './metrics.ts';
import type { Span } from './types.ts';

/** Calls `visit` with each token of the text between two offsets, until it returns false. */
export function forEachToken(text: string, within: Span, visit: (start: number, end: number) => boolean | void): void {
  for (let start = within.start, end; start < within.end; start = end) {
    end = start + 1;
    if (isWordCharacter(text, start)) {
      while (end < within.end && isWordCharacter(text, end)) end++;
    } else if (text[start] === ' ' || text[start].trim() === '') {
      continue;
    } else if (text.codePointAt(start)! > 0xffff) {
      end++;
    }
    if (visit(start, end) === false) return;
  }
}

/** One spelling of a word. */
export interface Term {
  id: number;
  isArticle: boolean;
  /** The numbers of the words that spell it, whole or in a part. */
  places: number[];
  partsWereSought?: true;
}

/**
 * Some of the tokens that the scorer joins into one word, such as "known" in "well-known". It counts as a word of its
 * own at an end of a span.
 */
export interface Part {
  term: Term;
  firstToken: number;
  lastToken: number;
  opensWord: boolean;
  closesWord: boolean;
}

export class ScoredPassage {
  /** For each word, articles included: its term, and the numbers of its first and last token. */
  readonly terms: Term[] = [];
  readonly firstTokens: number[] = [];
  readonly lastTokens: number[] = [];
  /** By the word's number. It holds only the parts that spell what `term` was asked for. */
  readonly parts = new Map<number, Part[]>();

  readonly #text: string;
  /** In lower case, without the punctuation that the scorer drops. */
  readonly #plain: string;
  readonly #tokens = { starts: [] as number[], ends: [] as number[] };
  /** Where tokens and words lie in `#plain`. A dropped token is empty there. */
  readonly #plainTokens = { starts: [] as number[], ends: [] as number[] };
  readonly #plainWords = { starts: [] as number[], ends: [] as number[] };
  readonly #bySpelling = new Map<string, Term>();
  /** The tokens at which a part can start, by the one and by the two units that follow. */
  readonly #partStarts = new Map<string, number[]>();

  constructor(text: string) {
    this.#text = text;
    this.#plain = withoutCaseOrPunctuation(text);
    this.#readTokens();
    this.#readWords();
  }

  /** The text from one token to another. */
  slice(firstToken: number, lastToken: number): string {
    return this.#text.slice(this.#tokens.starts[firstToken], this.#tokens.ends[lastToken]);
  }

  /** A scored word, with every place at which a span can hold it. */
  term(spelling: string): Term {
    const term = this.#termOf(spelling);
    if (term.partsWereSought) return term;
    term.partsWereSought = true;
    const tokens = this.#plainTokens;
    const words = this.#plainWords;
    for (const firstToken of this.#partStarts.get(spelling.slice(0, 2)) ?? []) {
      const start = tokens.starts[firstToken];
      if (!this.#plain.startsWith(spelling, start)) continue;
      const end = start + spelling.length;
      const lastToken = countWhile(tokens.ends.length, (token) => tokens.ends[token] < end);
      const word = countWhile(words.ends.length, (each) => words.ends[each] <= start);
      if (tokens.ends[lastToken] !== end || end > words.ends[word] || this.terms[word] === term) continue;
      const part = {
        term,
        firstToken,
        lastToken,
        opensWord: start === words.starts[word],
        closesWord: end === words.ends[word],
      };
      append(this.parts, word, part);
      if (term.places.at(-1) !== word) term.places.push(word);
    }
    return term;
  }

  #termOf(spelling: string): Term {
    let term = this.#bySpelling.get(spelling);
    if (!term) {
      term = { id: this.#bySpelling.size, isArticle: isArticle(spelling), places: [] };
      this.#bySpelling.set(spelling, term);
    }
    return term;
  }

  #readTokens(): void {
    const text = this.#text;
    // "İ" is the one letter whose lower case is longer.
    const canGrow = text.includes('İ');
    let shift = 0;
    forEachToken(text, { start: 0, end: text.length }, (start, end) => {
      this.#tokens.starts.push(start);
      this.#tokens.ends.push(end);
      this.#plainTokens.starts.push(start + shift);
      if (end === start + 1 && isScorerPunctuation(text[start])) shift--;
      else if (canGrow) shift += text.slice(start, end).toLowerCase().length - (end - start);
      this.#plainTokens.ends.push(end + shift);
    });
  }

  #readWords(): void {
    const { starts, ends } = this.#plainTokens;
    let first = 0;
    for (const { index, 0: chunk } of scorerChunks(this.#plain)) {
      let start = index;
      for (const spelling of this.#bySpelling.has(chunk) ? [chunk] : splitAtArticles(chunk)) {
        const end = start + spelling.length;
        while (ends[first] <= start) first++;
        let last = first;
        while (ends[last] < end) last++;
        const term = this.#termOf(spelling);
        term.places.push(this.terms.length);
        this.terms.push(term);
        this.firstTokens.push(first);
        this.lastTokens.push(last);
        this.#plainWords.starts.push(start);
        this.#plainWords.ends.push(end);
        if (starts[first] !== start || ends[first] !== end) this.#notePartStarts(first, { start, end });
        start = end;
      }
    }
  }

  #notePartStarts(firstToken: number, word: Span): void {
    const { starts, ends } = this.#plainTokens;
    for (let token = firstToken; starts[token] < word.end; token++) {
      const start = starts[token];
      if (start < word.start || start === ends[token]) continue;
      if (ends[token] === start + 1) append(this.#partStarts, this.#plain[start], token);
      if (start + 1 < word.end) append(this.#partStarts, this.#plain.slice(start, start + 2), token);
    }
  }
}

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
