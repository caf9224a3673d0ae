import type { Review } from '../../../src-main/contract/experiments.ts';

/** What is wrong with a part of the experiment, for each field to find its own by its place in that part. */
export class Mistakes {
  readonly #all: Review['mistakes'];

  constructor(all: Review['mistakes']) {
    this.#all = all;
  }

  get any(): boolean {
    return this.#all.length > 0;
  }

  within(...place: PropertyKey[]): Mistakes {
    const inside = this.#all.filter(({ path }) => place.every((part, depth) => path[depth] === part));
    return new Mistakes(inside.map(({ path, problem }) => ({ path: path.slice(place.length), problem })));
  }

  /** The first at this place or inside it. */
  at(...place: PropertyKey[]): string | undefined {
    return this.within(...place).#all.at(0)?.problem;
  }

  /** For a list, whose entries show their own. */
  exactly(...place: PropertyKey[]): string | undefined {
    return this.within(...place).#all.find(({ path }) => path.length === 0)?.problem;
  }
}
