import { replaceWords } from './replace.ts';
import type { Editor } from './technique.ts';
import { bare } from './text.ts';
import { isContentWord } from './vocabulary.ts';

/** For each word its nearest neighbour, or null when it has no vector. */
export type FindNeighbours = (words: string[]) => Promise<(string | null)[]>;

/** Replaces words by their nearest neighbours, all looked up at once. */
export function gloveEditor(findNeighbours: FindNeighbours): Editor {
  return async (tasks) => {
    const distinct = new Set<string>();
    for (const source of new Set(tasks.map((task) => task.source))) {
      for (let i = 0; i < source.wordCount; i++) {
        const letters = bare(source.text, source.word(i));
        if (letters) distinct.add(source.slice(letters));
      }
    }
    const words = [...distinct].filter(isContentWord);
    const found = await findNeighbours(words);
    const neighbours = new Map(words.map((word, i) => [word, found[i] === null ? [] : [found[i]]]));
    return tasks.map((task) => replaceWords(task, [(word) => neighbours.get(word) ?? []]));
  };
}
