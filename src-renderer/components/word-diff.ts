import { diffArrays } from 'diff';
import { segmentsOf } from '../../src-main/domain/words.ts';

export interface DiffPart {
  value: string;
  added: boolean;
  removed: boolean;
}

/** Texts that differ by more words than this are shown whole, which is quick and as readable. */
const MOST_EDITS = 1000;

/** By whole words in any script, so that no letter is parted from its vowel sign or from the letter that it joins. */
export function diffWords(before: string, after: string): DiffPart[] {
  const parts = diffArrays(segmentsOf(before), segmentsOf(after), { maxEditLength: MOST_EDITS });
  return (
    parts?.map(({ value, added, removed }) => ({ value: value.join(''), added, removed })) ?? [
      { value: before, removed: true, added: false },
      { value: after, removed: false, added: true },
    ]
  );
}
