/** The known ways in which tools miscount an offset. */
import type { Utf16Offset } from './types.ts';

/** How many units a tool counts for a character, given the one after it. */
type Width = (character: string, next: string) => number;

const UNITS: [reason: string, width: Width][] = [
  ['', () => 1],
  ['in UTF-16 units', (character) => character.length],
  ['in UTF-8 bytes', (character) => (character < '\x80' ? 1 : character < '\u0800' ? 2 : character.length + 2)],
];
const LINE_ENDS: [reason: string, extra: Width][] = [
  ['', () => 0],
  ['with LF line ends', (character, next) => (character === '\r' && next === '\n' ? -1 : 0)],
  ['with CRLF line ends', (character) => (character === '\n' ? 1 : 0)],
];

/** Counted units between two milestones. */
const STRIDE = 64;

interface Way {
  reason: string;
  width: Width;
  /** Where the count first reached each multiple of the stride, so that no offset is counted from the start again. */
  milestones: { position: Utf16Offset; counted: number }[];
}

export class Miscounts {
  readonly #passage: string;
  readonly #ways: Way[] = [];

  constructor(passage: string) {
    this.#passage = passage;
    for (const from of new Set([0, passage.length - passage.trimStart().length])) {
      for (const [lineEnds, extra] of passage.includes('\n') ? LINE_ENDS : LINE_ENDS.slice(0, 1)) {
        for (const [unit, width] of UNITS) {
          const ways = [unit, lineEnds, from > 0 ? 'on the trimmed passage' : ''].filter(Boolean);
          if (ways.length === 0) continue;
          this.#ways.push({
            reason: `it was counted ${ways.join(', ')}`,
            width: (character, next) => width(character, next) + extra(character, next),
            milestones: [{ position: from, counted: 0 }],
          });
        }
      }
    }
  }

  /** The positions that an offset stands for under each way, the plainest first. */
  *readings(offset: number): Generator<[position: Utf16Offset, reason: string]> {
    const passage = this.#passage;
    for (const { reason, width, milestones } of this.#ways) {
      let { position, counted } = milestones[Math.min(Math.floor(offset / STRIDE), milestones.length - 1)];
      for (const character of passage.slice(position)) {
        if (counted >= offset) break;
        position += character.length;
        counted += width(character, passage[position]);
        if (counted >= milestones.length * STRIDE) milestones.push({ position, counted });
      }
      if (counted === offset) yield [position, reason];
    }
  }
}
