import { diffArrays } from 'diff';
import { segmentsOf } from '../../src-main/domain/words.ts';

export interface DiffPart {
  value: string;
  added: boolean;
  removed: boolean;
}

/** Texts that differ by more words than this are shown whole, which is quick and as readable. */
const MOST_EDITS = 1000;

/** The words and punctuation marks. Spaces are left out: two texts that share only those have nothing in common. */
function tokensOf(text: string): { start: number; value: string }[] {
  let end = 0;
  return segmentsOf(text)
    .map((value) => ({ start: (end += value.length) - value.length, value }))
    .filter(({ value }) => value.trim() !== '');
}

/** By whole words in any script, so that no letter is parted from its vowel sign or from the letter that it joins. */
export function diffWords(before: string, after: string): DiffPart[] {
  const parts: DiffPart[] = [];
  const add = (value: string, change?: 'added' | 'removed'): void => {
    const last = parts.at(-1);
    if (!change && last && !last.added && !last.removed) last.value += value;
    else if (value) parts.push({ value, added: change === 'added', removed: change === 'removed' });
  };
  const addBetween = (gone: string, come: string): void => {
    const isSameSpace = (at: number): boolean => gone.at(at)?.trim() === '' && gone.at(at) === come.at(at);
    let lead = 0;
    let trail = 0;
    while (isSameSpace(lead)) lead++;
    while (lead + trail < Math.min(gone.length, come.length) && isSameSpace(-trail - 1)) trail++;
    add(gone.slice(0, lead));
    add(gone.slice(lead, gone.length - trail), 'removed');
    add(come.slice(lead, come.length - trail), 'added');
    add(gone.slice(gone.length - trail));
  };

  const [left, right] = [before, after].map(tokensOf);
  const [leftValues, rightValues] = [left, right].map((tokens) => tokens.map(({ value }) => value));
  const next = { left: 0, right: 0 };
  const shown = { left: 0, right: 0 };
  for (const { count, added, removed } of diffArrays(leftValues, rightValues, { maxEditLength: MOST_EDITS }) ?? []) {
    for (let i = 0; i < count && !added && !removed; i++) {
      const here = left[next.left + i];
      const there = right[next.right + i];
      addBetween(before.slice(shown.left, here.start), after.slice(shown.right, there.start));
      add(here.value);
      shown.left = here.start + here.value.length;
      shown.right = there.start + there.value.length;
    }
    if (!added) next.left += count;
    if (!removed) next.right += count;
  }
  addBetween(before.slice(shown.left), after.slice(shown.right));
  return parts;
}
