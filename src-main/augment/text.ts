import type { Recipe } from '../contract/recipe.ts';
import { sentenceStarts } from '../qa/sentences.ts';
import type { Span } from '../qa/types.ts';

const ALPHANUMERIC_RUN = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const LESS_OUTER_PUNCTUATION = /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?/su;
const SPACE = /\s/;

export function isSpaceAt(text: string, index: number): boolean {
  const unit = text.charCodeAt(index);
  return unit < 128 ? unit === 32 || (unit >= 9 && unit <= 13) : SPACE.test(text.charAt(index));
}

/** Widens a span to the white space on both sides. */
export function wholeRun(text: string, { start, end }: Span): Span {
  while (start > 0 && !isSpaceAt(text, start - 1)) start--;
  while (end < text.length && !isSpaceAt(text, end)) end++;
  return { start, end };
}

/** Narrows a span to its first and last letter or digit; nothing when it has none. */
export function bare(text: string, { start, end }: Span): Span | undefined {
  const match = LESS_OUTER_PUNCTUATION.exec(text.slice(start, end));
  return match ? { start: start + match.index, end: start + match.index + match[0].length } : undefined;
}

/** A question or a passage, split once for all its variants. */
export class SplitText {
  readonly text: string;
  readonly #kind: Recipe['words'];
  #words?: Span[];
  #sentences?: Span[];

  constructor(text: string, kind: Recipe['words']) {
    this.text = text;
    this.#kind = kind;
  }

  get words(): Span[] {
    return (this.#words ??= this.#kind === 'whitespace' ? runsBetweenSpace(this.text) : alphanumericRuns(this.text));
  }

  get sentences(): Span[] {
    return (this.#sentences ??= splitSentences(this.text));
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The word before or after a word, in lower case; empty when there is none, or punctuation lies between them. */
  beside(index: number, side: -1 | 1): string {
    const [word, other] = [index, index + side].map((i) => this.words[i] && bare(this.text, this.words[i]));
    if (!word || !other) return '';
    const between = side < 0 ? this.text.slice(other.end, word.start) : this.text.slice(word.end, other.start);
    return between.trim() === '' ? this.slice(other).toLowerCase() : '';
  }
}

function runsBetweenSpace(text: string): Span[] {
  const runs: Span[] = [];
  for (let start = 0, end = 0; end <= text.length; end++) {
    if (end < text.length && !isSpaceAt(text, end)) continue;
    if (end > start) runs.push({ start, end });
    start = end + 1;
  }
  return runs;
}

function alphanumericRuns(text: string): Span[] {
  return Array.from(text.matchAll(ALPHANUMERIC_RUN), ({ 0: run, index }) => ({
    start: index,
    end: index + run.length,
  }));
}

/** Without the white space between them. */
function splitSentences(text: string): Span[] {
  const starts = sentenceStarts(text);
  return starts.flatMap((start, i) => {
    const sentence = text.slice(start, starts[i + 1]);
    const span = {
      start: start + sentence.length - sentence.trimStart().length,
      end: start + sentence.trimEnd().length,
    };
    return span.start < span.end ? [span] : [];
  });
}
