/**
 * The best F1 that any short run of a passage's tokens gets against a gold.
 *
 * The best span starts and ends with a word of the gold, since any other can be trimmed to its gain. The search goes
 * round the places of the gold's rarest word, then of the next, and ends when the words that are left are too few to
 * make a better span. So it reads little of a long passage.
 */
import { scoredWords, wordF1, type ScoredText } from './metrics.ts';
import type { ScoredPassage, Term } from './scored-passage.ts';

export interface BestSpan {
  /** Some span gets EM 1. */
  exact: boolean;
  f1: number;
}

export function bestSpan(passage: ScoredPassage, gold: ScoredText, mostTokens: number): BestSpan {
  return gold.words.length === 0 ? { exact: true, f1: 1 } : new Search(passage, gold, mostTokens).run();
}

/** By a term's id, how many more of it the gold has than the span in hand. It is all zeros between searches. */
let unmatched = new Int32Array(0);

class Search {
  readonly #passage: ScoredPassage;
  readonly #gold: ScoredText;
  readonly #mostTokens: number;
  /** The words at which spans were started already. */
  readonly #tried = new Set<number>();
  /** The terms that the span in hand has matched. */
  readonly #matched: number[] = [];
  /** No span that is still to be tried shares more words with the gold. */
  #mostShared = 0;
  #best = { f1: 0, firstToken: 0, lastToken: 0 };
  #isExact = false;

  constructor(passage: ScoredPassage, gold: ScoredText, mostTokens: number) {
    this.#passage = passage;
    this.#gold = gold;
    this.#mostTokens = mostTokens;
  }

  run(): BestSpan {
    const present = this.#gold.words.map((word) => this.#passage.term(word)).filter(({ places }) => places.length > 0);
    const ids = present.reduce((most, { id }) => Math.max(most, id + 1), 0);
    if (ids > unmatched.length) unmatched = new Int32Array(2 * ids);
    for (const { id } of present) unmatched[id]++;
    try {
      this.#mostShared = present.length;
      for (const term of [...new Set(present)].sort((a, b) => a.places.length - b.places.length)) {
        for (const place of term.places) {
          if (!this.#canGain(0)) break;
          this.#tryAround(place);
        }
        this.#mostShared -= unmatched[term.id];
      }
    } finally {
      for (const { id } of present) unmatched[id] = 0;
    }
    if (this.#isExact || this.#best.f1 === 0) return { exact: this.#isExact, f1: Number(this.#isExact) };
    return { exact: false, f1: wordF1(this.#wordsOf(this.#best), this.#gold.words, 'squad1') };
  }

  #wordsOf({ firstToken, lastToken }: { firstToken: number; lastToken: number }): string[] {
    return scoredWords(this.#passage.slice(firstToken, lastToken));
  }

  /** Whether a span could be the best yet, with so many words that the gold lacks, and so many tokens spent on nothing. */
  #canGain(misses: number, wastedTokens = misses): boolean {
    const shared = Math.min(this.#mostShared, this.#mostTokens - wastedTokens);
    const f1 = (2 * shared) / (shared + misses + this.#gold.words.length);
    // The same words in another order get F1 1 without being exact.
    return f1 > this.#best.f1 || (f1 === 1 && !this.#isExact);
  }

  #isWanted({ id }: Term): boolean {
    return id < unmatched.length && unmatched[id] > 0;
  }

  /** Tries every start of a span that holds this word. */
  #tryAround(place: number): void {
    const { terms, firstTokens, lastTokens, parts } = this.#passage;
    let misses = 0;
    for (let word = place; word >= 0 && firstTokens[place] - lastTokens[word] < this.#mostTokens; word--) {
      const term = terms[word];
      const isWanted = this.#isWanted(term);
      const pieces = parts.get(word);
      if ((isWanted || pieces) && !this.#tried.has(word)) {
        this.#tried.add(word);
        if (isWanted) this.#tryFrom(word, term, firstTokens[word], lastTokens[word], true);
        for (const part of pieces ?? []) {
          if (this.#isWanted(part.term))
            this.#tryFrom(word, part.term, part.firstToken, part.lastToken, part.closesWord);
        }
      }
      // A span may end in a part of the word at `place`.
      if (!isWanted && !term.isArticle && word < place && !this.#canGain(++misses)) return;
    }
  }

  /** Tries the spans that start with this word of the gold. */
  #tryFrom(start: number, opening: Term, firstToken: number, lastToken: number, canGoOn: boolean): void {
    const { terms, firstTokens, lastTokens, parts } = this.#passage;
    const limit = firstToken + this.#mostTokens;
    if (lastToken >= limit) return;
    this.#consider(1, 0, firstToken, lastToken);
    if (!canGoOn) return;

    const matched = this.#matched;
    unmatched[opening.id]--;
    matched.push(opening.id);
    let misses = 0;
    for (let word = start + 1; word < terms.length && firstTokens[word] < limit; word++) {
      if (!this.#canGain(misses, firstTokens[word] - firstToken - matched.length)) break;
      const term = terms[word];
      if (lastTokens[word] > firstTokens[word]) {
        for (const part of parts.get(word) ?? []) {
          if (part.opensWord && part.lastToken < limit && this.#isWanted(part.term)) {
            this.#consider(matched.length + 1, misses, firstToken, part.lastToken);
          }
        }
      }
      if (lastTokens[word] >= limit) break;
      if (this.#isWanted(term)) {
        unmatched[term.id]--;
        matched.push(term.id);
        this.#consider(matched.length, misses, firstToken, lastTokens[word]);
      } else if (!term.isArticle) {
        misses++;
      }
    }
    while (matched.length > 0) unmatched[matched.pop()!]++;
  }

  #consider(shared: number, misses: number, firstToken: number, lastToken: number): void {
    const f1 = (2 * shared) / (shared + misses + this.#gold.words.length);
    if (f1 > this.#best.f1) this.#best = { f1, firstToken, lastToken };
    if (f1 === 1) this.#isExact ||= this.#wordsOf({ firstToken, lastToken }).join(' ') === this.#gold.normalized;
  }
}
