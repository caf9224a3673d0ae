/** Finds answers that came without offsets in their passage. */
import { sentenceAt, sentenceStarts } from './sentences.ts';
import type { Span, Utf16Offset } from './types.ts';

/** A span with the numbers of the first and last sentence that it touches. */
export interface Place extends Span {
  firstSentence: number;
  lastSentence: number;
}

// Scripts written without spaces have no word edges to respect.
const WORD_CHARACTER = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]/u;

export function isWordCharacter(text: string, offset: Utf16Offset): boolean {
  if (offset < 0 || offset >= text.length) return false;
  const unit = text.charCodeAt(offset);
  if (unit > 127) return WORD_CHARACTER.test(text[offset]);
  return (unit >= 48 && unit <= 57) || ((unit | 32) >= 97 && (unit | 32) <= 122);
}

export const splitsWord = (text: string, offset: Utf16Offset): boolean =>
  isWordCharacter(text, offset) && isWordCharacter(text, offset - 1);

/** What tokenisers write in place of the passage's own characters. */
const TOKENISER_SPELLINGS: Record<string, string> = {
  '-lrb-': '(',
  '-rrb-': ')',
  '-lsb-': '[',
  '-rsb-': ']',
  '-lcb-': '{',
  '-rcb-': '}',
  ' ##': '',
};
const TOKENISER_SPELLING = /-[lr][rsc]b-| ##/gi;
const IGNORED = /[\s\p{M}\p{Cf}"'`‘’“”„«»]/gu;

const foldedCharacters = new Map<string, string>();

function foldCharacter(character: string): string {
  let folded = foldedCharacters.get(character);
  if (folded === undefined) {
    folded = character
      .toLowerCase()
      .normalize('NFKD')
      .replace(IGNORED, '')
      .replace('ς', 'σ')
      .replace(/\p{Pd}/u, '-');
    foldedCharacters.set(character, folded);
  }
  return folded;
}

interface Folded {
  text: string;
  /** For each unit of the folded text, where its character starts in the original. */
  starts: Utf16Offset[];
}

/** Drops what tokenisers change: case, accents, spacing, quotation marks and the kind of dash. */
function fold(original: string): Folded {
  let text = '';
  const starts: Utf16Offset[] = [];
  let offset = 0;
  for (const character of original) {
    text += foldCharacter(character);
    while (starts.length < text.length) starts.push(offset);
    offset += character.length;
  }
  return { text, starts };
}

function occurrences(text: string, wanted: string): Span[] {
  const spans: Span[] = [];
  if (wanted === '') return spans;
  for (let start = text.indexOf(wanted); start >= 0; start = text.indexOf(wanted, start + 1)) {
    spans.push({ start, end: start + wanted.length });
  }
  return spans;
}

/** A passage, with what is worked out about it kept for all its questions. */
export class PassageText {
  readonly text: string;
  #lower: string | undefined;
  #folded: Folded | undefined;
  #sentences: Utf16Offset[] | undefined;

  constructor(text: string) {
    this.text = text;
  }

  get sentences(): Utf16Offset[] {
    return (this.#sentences ??= sentenceStarts(this.text));
  }

  place({ start, end }: Span): Place {
    const { sentences } = this;
    const lastSentence = sentenceAt(sentences, Math.max(start, end - 1));
    return { start, end, firstSentence: sentenceAt(sentences, start), lastSentence };
  }

  /** Every occurrence under the strictest reading that has any. Whole words count before parts of words. */
  find(answer: string): Span[] {
    const wanted = answer.trim();
    const lower = wanted.toLowerCase();
    let inWords: Span[] = [];
    // An answer in lower case may come from an uncased model, so its case says nothing about where it was.
    for (let reading = wanted === lower ? 1 : 0; reading < 3; reading++) {
      const spans =
        reading === 0
          ? occurrences(this.text, wanted)
          : reading === 1
            ? this.#anyCase(lower)
            : this.#anySpacing(wanted);
      const whole = spans.filter(({ start, end }) => !splitsWord(this.text, start) && !splitsWord(this.text, end));
      if (whole.length > 0) return whole;
      if (inWords.length === 0 && reading < 2) inWords = spans;
    }
    return inWords;
  }

  #anyCase(lower: string): Span[] {
    // "İ" is the one letter whose lower case is longer, which would shift every offset after it.
    return occurrences((this.#lower ??= this.text.replaceAll('İ', 'i').toLowerCase()), lower);
  }

  #anySpacing(answer: string): Span[] {
    const { text, starts } = (this.#folded ??= fold(this.text));
    const respelt = answer.replace(TOKENISER_SPELLING, (spelling) => TOKENISER_SPELLINGS[spelling.toLowerCase()]);
    return occurrences(text, fold(respelt).text).map(({ start, end }) => {
      const last = starts[end - 1];
      return { start: starts[start], end: last + /^.\p{M}*/su.exec(this.text.slice(last, last + 16))![0].length };
    });
  }
}

/** The span that is nearest to any target: the first when there is no target, or on a tie. */
export function nearestSpan(spans: Span[], targets: Span[]): Span | null {
  let nearest = spans.at(0) ?? null;
  let least = Infinity;
  for (const span of spans) {
    for (const target of targets) {
      // Negative for spans that overlap, and the more so the more they do.
      const gap = Math.max(span.start, target.start) - Math.min(span.end, target.end);
      if (gap < least) {
        nearest = span;
        least = gap;
      }
    }
  }
  return nearest;
}
