/**
 * The best F1 that any short run of a passage's tokens gets against a gold, by SQuAD's rules.
 *
 * The best span starts and ends with a word of the gold, since any other can be trimmed to its gain. The search goes
 * round the places of the gold's rarest word, then of the next, and ends when the words that are left are too few to
 * make a better span. So it reads little of a long passage.
 */
import { normalizeAnswer, sharedF1, type ScoredText } from './metrics.ts';
import { NONE, type ScoredPassage } from './scored-passage.ts';

export interface BestSpan {
  /** Some span gets EM 1. */
  exact: boolean;
  f1: number;
}

export function bestSpan(passage: ScoredPassage, gold: ScoredText): BestSpan {
  return gold.words.length === 0 ? { exact: true, f1: 1 } : new Search(passage, gold).run();
}

// Shared by all searches, since making them anew would cost the passage's length for each question.
/** By term, how many more of it the gold has than the span in hand. It is all zeros between searches. */
let unmatched = new Int32Array(0);
/** By word, the number of the last search that started spans there. */
let triedIn = new Int32Array(0);
let searches = 0;

class Search {
  readonly #passage: ScoredPassage;
  readonly #gold: ScoredText;
  readonly #number = ++searches;
  /** The terms that the span in hand has matched. */
  readonly #matched: number[] = [];
  /** No span that is still to be tried shares more words with the gold. */
  #mostShared = 0;
  #best = { f1: 0, shared: 0, misses: 0 };
  #isExact = false;

  constructor(passage: ScoredPassage, gold: ScoredText) {
    this.#passage = passage;
    this.#gold = gold;
  }

  run(): BestSpan {
    const passage = this.#passage;
    const present = this.#gold.words.map((word) => passage.term(word)).filter((term) => term !== NONE);
    const terms = present.reduce((most, term) => Math.max(most, term + 1), 0);
    if (terms > unmatched.length) unmatched = new Int32Array(2 * terms);
    if (passage.words > triedIn.length) triedIn = new Int32Array(passage.words);
    const distinct = present.filter((term) => unmatched[term]++ === 0);

    // A typed array sorts numbers several times as fast as any array sorts by a function.
    const rarestFirst = new Float64Array(distinct.map((term) => passage.frequency(term) * terms + term)).sort();
    let left = present.length;
    for (const rank of rarestFirst) {
      const term = (rank % terms) | 0;
      this.#mostShared = Math.min(left, passage.mostRoom);
      let previous = NONE;
      for (let place = passage.firstPlace(term); place !== NONE && this.#canGain(); place = passage.nextPlaces[place]) {
        this.#tryAround(place, previous);
        previous = place;
      }
      if (!this.#canGain()) break;
      for (const place of passage.partPlaces(term)) this.#tryAround(place, NONE);
      left -= unmatched[term];
    }
    for (const term of present) unmatched[term] = 0;

    const { shared, misses } = this.#best;
    return { exact: this.#isExact, f1: sharedF1(shared, shared + misses, this.#gold.words.length) };
  }

  /** Whether a span that shares at most so many words with the gold, and has so many others, could be the best yet. */
  #canGain(mostShared = this.#mostShared, misses = 0): boolean {
    const shared = Math.min(mostShared, this.#mostShared);
    const f1 = (2 * shared) / (shared + misses + this.#gold.words.length);
    // The same words in another order get F1 1 without being exact.
    return f1 > this.#best.f1 || (f1 === 1 && !this.#isExact);
  }

  #isWanted(term: number): boolean {
    return term < unmatched.length && unmatched[term] > 0;
  }

  /** Tries every start of a span that holds the word at `place`, back to one whose starts were tried before. */
  #tryAround(place: number, done: number): void {
    const passage = this.#passage;
    const { terms, firstTokens, lastTokens, room, mostTokens } = passage;
    // Of the words between the start and `place`.
    let hits = 0;
    let misses = 0;
    for (let word = place; word > done; word--) {
      const tokensBetween = Math.max(0, firstTokens[place] - lastTokens[word] - 1);
      if (tokensBetween + 2 > mostTokens || !this.#canGain(mostTokens - tokensBetween + hits, misses)) return;
      const term = terms[word];
      if (triedIn[word] !== this.#number && this.#canGain(room[word])) {
        triedIn[word] = this.#number;
        if (this.#isWanted(term)) this.#tryFrom(word, term, firstTokens[word], lastTokens[word], true);
        for (const part of passage.partsOf(word)) {
          if (this.#isWanted(part.term))
            this.#tryFrom(word, part.term, part.firstToken, part.lastToken, part.closesWord);
        }
      }
      if (word === place) continue;
      if (this.#isWanted(term)) hits++;
      else if (!passage.isArticle(term)) misses++;
    }
  }

  /** Tries the spans that start with this word of the gold. */
  #tryFrom(start: number, opening: number, firstToken: number, lastToken: number, canGoOn: boolean): void {
    const passage = this.#passage;
    const { words, terms, firstTokens, lastTokens, room, mostTokens } = passage;
    const limit = firstToken + mostTokens;
    if (lastToken >= limit) return;
    this.#consider(1, 0, firstToken, lastToken);
    if (!canGoOn) return;

    const matched = this.#matched;
    unmatched[opening]--;
    matched.push(opening);
    let misses = 0;
    for (let word = start + 1; word < words && firstTokens[word] < limit; word++) {
      const mostShared = Math.min(room[start] - misses, matched.length + limit - firstTokens[word]);
      if (!this.#canGain(mostShared, misses)) break;
      for (const part of passage.partsOf(word)) {
        if (part.opensWord && part.lastToken < limit && this.#isWanted(part.term)) {
          this.#consider(matched.length + 1, misses, firstToken, part.lastToken);
        }
      }
      if (lastTokens[word] >= limit) break;
      const term = terms[word];
      if (this.#isWanted(term)) {
        unmatched[term]--;
        matched.push(term);
        this.#consider(matched.length, misses, firstToken, lastTokens[word]);
      } else if (!passage.isArticle(term)) {
        misses++;
      }
    }
    while (matched.length > 0) unmatched[matched.pop()!]++;
  }

  #consider(shared: number, misses: number, firstToken: number, lastToken: number): void {
    const f1 = (2 * shared) / (shared + misses + this.#gold.words.length);
    if (f1 > this.#best.f1) this.#best = { f1, shared, misses };
    if (f1 === 1)
      this.#isExact ||= normalizeAnswer(this.#passage.slice(firstToken, lastToken), 'squad1') === this.#gold.normalized;
  }
}
