/** A passage's field goes to each of its questions, so a small file could give metadata without bound. */
import type { Question } from '../../domain/types.ts';
import { count } from '../../present/wording.ts';
import { LIMITS } from '../limits.ts';
import type { Source } from '../source.ts';

/** What a value costs besides its text, in characters. */
const PER_VALUE = 20;

function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 1;
  return Object.entries(value).reduce((sum, [key, inner]) => sum + key.length + sizeOf(inner), 0);
}

/** Gives a function that counts questions' metadata, and refuses the file once that is past its limit. */
export function metaBudget(source: Source): (questions: Question[]) => void {
  const most = LIMITS.freeMetadataCharacters + LIMITS.metadataRatio * source.size;
  const byField = new Map<string, number>();
  let total = 0;
  return (questions) => {
    for (const { meta } of questions) {
      for (const name in meta) {
        const size = PER_VALUE + sizeOf(meta[name]);
        byField.set(name, (byField.get(name) ?? 0) + size);
        if ((total += size) <= most) continue;
        const [[largest]] = [...byField].sort((a, b) => b[1] - a[1]);
        throw source.error(
          `has a field, "${largest.slice(0, 40)}", that is copied to so many questions that their metadata is past the limit of ${count(most)} characters. Remove it from the file`,
        );
      }
    }
  };
}
