/** Finds what an answer in its own words took from the passage. */
import { nearestSpan } from './locate.ts';
import { isContentWord } from './properties.ts';
import { forEachToken } from './scored-passage.ts';
import type { Span } from './types.ts';

interface Word extends Span {
  /** In lower case. */
  spelling: string;
}

const HAS_LETTER = /[\p{L}\p{N}]/u;

function placedWords(text: string): Word[] {
  const words: Word[] = [];
  forEachToken(text, { start: 0, end: text.length }, (start, end) => {
    const spelling = text.slice(start, end).toLowerCase();
    if (HAS_LETTER.test(spelling)) words.push({ start, end, spelling });
  });
  return words;
}

/** The runs of words that end at the same places in the answer. */
interface State {
  /** In words, of the longest of them. */
  length: number;
  /** The state of their longest suffix that also ends elsewhere. */
  link: State | undefined;
  next: Map<string, State>;
}

/** A suffix automaton: it accepts every run of these words, and is built in linear time. */
function automatonOf(words: Word[]): State {
  const root: State = { length: 0, link: undefined, next: new Map() };
  let last = root;
  for (const { spelling } of words) {
    const added: State = { length: last.length + 1, link: root, next: new Map() };
    let state: State | undefined = last;
    for (; state && !state.next.has(spelling); state = state.link) state.next.set(spelling, added);
    last = added;
    if (!state) continue;
    const known = state.next.get(spelling)!;
    added.link = known;
    if (known.length === state.length + 1) continue;
    const shorter: State = { length: state.length + 1, link: known.link, next: new Map(known.next) };
    for (; state?.next.get(spelling) === known; state = state.link) state.next.set(spelling, shorter);
    known.link = added.link = shorter;
  }
  return root;
}

/** A passage, read once for all the answers that may quote it. */
export class Quotes {
  readonly #text: string;
  #words: Word[] | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  /**
   * The longest run of words that the answer shares with the passage, whatever their case and the punctuation between.
   * Only the letters of content words count, so that "of the" loses to a short name. Of equals, the nearest to a target.
   */
  longest(answer: string, targets: Span[]): Span | null {
    const words = (this.#words ??= placedWords(this.#text));
    let state = automatonOf(placedWords(answer));
    let matched = 0;
    const lettersBefore = [0];
    let most = 1;
    let longest: Span[] = [];
    for (const [index, { spelling, end }] of words.entries()) {
      while (state.link && !state.next.has(spelling)) {
        state = state.link;
        matched = state.length;
      }
      const next = state.next.get(spelling);
      if (next) {
        state = next;
        matched++;
      }
      lettersBefore.push(lettersBefore[index] + (isContentWord(spelling) ? spelling.length : 0));
      const first = index + 1 - matched;
      const letters = lettersBefore[index + 1] - lettersBefore[first];
      if (letters < most) continue;
      if (letters > most) longest = [];
      most = letters;
      // A small word goes on with the same quote.
      if (longest.at(-1)?.start === words[first].start) longest.pop();
      longest.push({ start: words[first].start, end });
    }
    return nearestSpan(longest, targets);
  }
}
