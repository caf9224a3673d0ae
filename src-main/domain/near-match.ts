import { distance } from 'fastest-levenshtein';

/** Two different answers are "close in length" when their lengths differ by fewer characters than this. */
export const CLOSE_LENGTH = 3;

const SURROGATE = /[\uD800-\uDFFF]/;

/** One minus the edit distance over the longer length, in code points: 1 for equal texts, 0 for nothing in common. */
export function nearMatch(a: string, b: string): number {
  if (a === b) return 1;
  if (SURROGATE.test(a) || SURROGATE.test(b)) [a, b] = oneUnitEach(a, b);
  return 1 - distance(a, b) / Math.max(a.length, b.length);
}

/** Respells the texts with one UTF-16 unit for each code point, since the library counts units. */
function oneUnitEach(...texts: string[]): string[] {
  const units = new Map<string, string>();
  const unitOf = (character: string): string => {
    if (!units.has(character)) units.set(character, String.fromCharCode(units.size));
    return units.get(character)!;
  };
  return texts.map((text) => Array.from(text, unitOf).join(''));
}
