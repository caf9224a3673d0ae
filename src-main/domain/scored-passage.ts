/** A passage as the decoder cuts it, into tokens, beside what SQuAD's scorer makes of it, which is words. */
import { countWhile } from './bisect.ts';
import { ARTICLES, isScorerPunctuation, isScorerSpace, splitAtArticles, withoutCaseOrPunctuation } from './scorers.ts';
import { Spellings } from './spellings.ts';
import type { Span } from './types.ts';
import { isWordCharacter } from './words.ts';

/** Calls `visit` with each token of the text between two offsets, until it returns false. */
export function forEachToken(text: string, within: Span, visit: (start: number, end: number) => boolean | void): void {
  for (let start = within.start, end; start < within.end; start = end) {
    end = start + 1;
    if (isWordCharacter(text, start)) {
      while (end < within.end && isWordCharacter(text, end)) end++;
    } else if (text.charCodeAt(start) === 32 || text[start].trim() === '') {
      continue;
    } else if (text.codePointAt(start)! > 0xffff) {
      end++;
    }
    if (visit(start, end) === false) return;
  }
}

/**
 * Some of the tokens that the scorer joins into one word, such as "known" in "well-known". It counts as a word of its
 * own at an end of a span.
 */
export interface Part {
  term: number;
  firstToken: number;
  lastToken: number;
  opensWord: boolean;
  closesWord: boolean;
}

export const NONE = -1;
const NO_PARTS: Part[] = [];
const NO_PLACES: number[] = [];
/** With the space after it. */
const USUAL_TOKEN_LENGTH = 4;

/** Stretches of a text, in order. */
class Stretches {
  starts: Int32Array;
  ends: Int32Array;
  length = 0;

  constructor(expected: number) {
    this.starts = new Int32Array(expected);
    this.ends = new Int32Array(expected);
  }

  add(start: number, end: number): void {
    if (this.length === this.starts.length) {
      this.starts = doubled(this.starts);
      this.ends = doubled(this.ends);
    }
    this.starts[this.length] = start;
    this.ends[this.length++] = end;
  }

  /** The first that ends after the offset. */
  at(offset: number): number {
    return countWhile(this.length, (index) => this.ends[index] <= offset);
  }
}

/**
 * Tokens and words are numbered in order, articles included. A term is the number of one spelling. All is kept in
 * arrays of numbers, since an object or a string for each word would cost more than the rest of an import.
 */
export class ScoredPassage {
  /** The longest span, in tokens. */
  readonly mostTokens: number;
  readonly words: number;
  // By word.
  readonly terms: Int32Array;
  readonly firstTokens: Int32Array;
  readonly lastTokens: Int32Array;
  /** The next word with the same term. */
  readonly nextPlaces: Int32Array;
  /** No span that starts in this word has more scored words. */
  readonly room: Int32Array;
  readonly mostRoom: number;

  readonly #text: string;
  /** In lower case, without the punctuation that the scorer drops. */
  readonly #plain: string;
  readonly #tokens: Stretches;
  /** Where tokens and words lie in `#plain`. A dropped token is empty there. */
  readonly #plainTokens: Stretches;
  readonly #plainWords: Stretches;
  readonly #spellings: Spellings;
  readonly #parts = new Map<number, Part[]>();
  readonly #hasParts: Uint8Array;
  // By term.
  readonly #firstPlaces: Int32Array;
  readonly #counts: Int32Array;
  readonly #partPlaces = new Map<number, number[]>();
  readonly #asked = new Map<string, number>();
  /** The tokens at which a part can start, by their heads. */
  readonly #partStarts = new Map<number, number[]>();

  constructor(text: string, mostTokens: number) {
    this.mostTokens = mostTokens;
    this.#text = text;
    this.#plain = withoutCaseOrPunctuation(text);
    const expected = Math.ceil((text.length + 1) / USUAL_TOKEN_LENGTH);
    this.#tokens = new Stretches(expected);
    this.#plainTokens = new Stretches(expected);
    this.#plainWords = new Stretches(expected);
    this.#readTokens();
    this.#readWords();

    const words = (this.words = this.#plainWords.length);
    this.terms = new Int32Array(words);
    this.firstTokens = new Int32Array(words);
    this.lastTokens = new Int32Array(words);
    this.nextPlaces = new Int32Array(words);
    this.room = new Int32Array(words);
    this.#hasParts = new Uint8Array(words);
    this.#spellings = new Spellings(words + ARTICLES.length);
    // They are the first terms.
    for (const article of ARTICLES) this.#spellings.numberOf(article);
    this.#firstPlaces = new Int32Array(words + ARTICLES.length).fill(NONE);
    this.#counts = new Int32Array(words + ARTICLES.length);
    this.#readTerms();
    this.#matchTokens();
    this.mostRoom = this.#measureRoom();
  }

  /** The text from one token to another. */
  slice(firstToken: number, lastToken: number): string {
    return this.#text.slice(this.#tokens.starts[firstToken], this.#tokens.ends[lastToken]);
  }

  isArticle(term: number): boolean {
    return term < ARTICLES.length;
  }

  /** The term of a scored word; `NONE` when no span can hold it. */
  term(spelling: string): number {
    let term = this.#asked.get(spelling);
    if (term === undefined) this.#asked.set(spelling, (term = this.#findParts(spelling)));
    return term;
  }

  /** Only the parts that spell what `term` was asked for. */
  partsOf(word: number): Part[] {
    return this.#hasParts[word] ? this.#parts.get(word)! : NO_PARTS;
  }

  firstPlace(term: number): number {
    return this.#firstPlaces[term] ?? NONE;
  }

  /** The words that have the term as a part. */
  partPlaces(term: number): number[] {
    return this.#partPlaces.get(term) ?? NO_PLACES;
  }

  frequency(term: number): number {
    return (this.#counts[term] ?? 0) + this.partPlaces(term).length;
  }

  #findParts(spelling: string): number {
    const tokens = this.#plainTokens;
    const words = this.#plainWords;
    let term = this.#spellings.find(spelling) ?? NONE;
    for (const firstToken of this.#partStarts.get(headOf(spelling, 0, spelling.length)) ?? NO_PLACES) {
      const start = tokens.starts[firstToken];
      const end = start + spelling.length;
      if (!this.#plain.startsWith(spelling, start)) continue;
      const lastToken = tokens.at(end - 1);
      const word = words.at(start);
      if (tokens.ends[lastToken] !== end || end > words.ends[word] || this.terms[word] === term) continue;
      if (term === NONE) term = this.#counts.length + this.#partPlaces.size;
      const opensWord = start === words.starts[word];
      this.#hasParts[word] = 1;
      append(this.#parts, word, { term, firstToken, lastToken, opensWord, closesWord: end === words.ends[word] });
      append(this.#partPlaces, term, word);
    }
    return term;
  }

  #readTokens(): void {
    const text = this.#text;
    // "İ" is the one letter whose lower case is longer.
    const canGrow = text.includes('İ');
    let shift = 0;
    forEachToken(text, { start: 0, end: text.length }, (start, end) => {
      const plainStart = start + shift;
      if (isScorerPunctuation(text.charCodeAt(start))) shift--;
      else if (canGrow) shift += text.slice(start, end).toLowerCase().length - (end - start);
      this.#tokens.add(start, end);
      this.#plainTokens.add(plainStart, end + shift);
    });
  }

  #readWords(): void {
    const plain = this.#plain;
    let start = 0;
    // An article can also end at a dash or a quotation mark, which the scorer keeps unless it is ASCII.
    let mayHoldArticle = false;
    for (let end = 0; end <= plain.length; end++) {
      const code = end < plain.length ? plain.charCodeAt(end) : 32;
      if (code >= 48 && code <= 122) continue;
      if (!isScorerSpace(code)) {
        mayHoldArticle = true;
        continue;
      }
      if (mayHoldArticle) {
        for (const { length } of splitAtArticles(plain.slice(start, end)))
          this.#plainWords.add(start, (start += length));
      } else if (start < end) {
        this.#plainWords.add(start, end);
      }
      start = end + 1;
      mayHoldArticle = false;
    }
  }

  #readTerms(): void {
    const { starts, ends } = this.#plainWords;
    for (let word = this.words - 1; word >= 0; word--) {
      const term = (this.terms[word] = this.#spellings.numberOf(this.#plain, starts[word], ends[word]));
      this.nextPlaces[word] = this.#firstPlaces[term];
      this.#firstPlaces[term] = word;
      this.#counts[term]++;
    }
  }

  #matchTokens(): void {
    const { starts, ends, length: tokens } = this.#plainTokens;
    let first = 0;
    for (let word = 0; word < this.words; word++) {
      const start = this.#plainWords.starts[word];
      const end = this.#plainWords.ends[word];
      while (first < tokens - 1 && ends[first] <= start) first++;
      let last = first;
      while (last < tokens - 1 && ends[last] < end) last++;
      this.firstTokens[word] = first;
      this.lastTokens[word] = last;
      if (starts[first] === start && ends[first] === end) continue;
      for (let token = first; token <= last; token++) {
        const at = starts[token];
        if (at < start || at >= Math.min(end, ends[token])) continue;
        if (ends[token] === at + 1) append(this.#partStarts, headOf(this.#plain, at, 1), token);
        if (end > at + 1) append(this.#partStarts, headOf(this.#plain, at, 2), token);
      }
    }
  }

  #measureRoom(): number {
    const { words, terms, firstTokens, lastTokens } = this;
    const canScore = (word: number): number =>
      Number(!this.isArticle(terms[word]) || lastTokens[word] > firstTokens[word]);
    let most = 0;
    let room = 0;
    for (let word = 0, beyond = 0; word < words; room -= canScore(word++)) {
      while (beyond < words && firstTokens[beyond] < lastTokens[word] + this.mostTokens) room += canScore(beyond++);
      this.room[word] = room;
      most = Math.max(most, room);
    }
    return most;
  }
}

function doubled(numbers: Int32Array): Int32Array {
  const larger = new Int32Array(2 * numbers.length);
  larger.set(numbers);
  return larger;
}

/** Equal for texts that start with the same one or two units, and for few others. */
const headOf = (text: string, at: number, units: number): number =>
  (text.charCodeAt(at) * 31 + (units > 1 ? text.charCodeAt(at + 1) : 0)) % 1021;

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
