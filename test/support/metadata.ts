import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lines } from './datasets.ts';
import { tempFolder } from './workspace.ts';

/** A file of metadata for `addTowns`, with a field of each type. The "hard" passages are those of its first domain. */
export function townsMetadata(passages = 60) {
  const records = Array.from({ length: passages }).flatMap((_, passage) =>
    ['who', 'where', 'when'].map((asks, place) => ({
      id: `${passage}-${asks}`,
      difficulty: passage % 3 === 0 ? 'hard' : place === 0 ? 'Easy' : 'easy',
      year: passage % 10 === 9 ? null : 1970 + passage,
      'second look': passage % 2 === 0,
      asked: `2021-0${1 + (passage % 4)}-${10 + (passage % 19)}`,
      skills: ['names', 'places, "far"', 'dates'].slice(place, place + 1 + (passage % 2)),
    })),
  );
  const file = join(tempFolder(), 'levels.jsonl');
  writeFileSync(file, lines(...records));
  return file;
}
