/**
 * What counts as the same passage, and as the same question: a text, its copies in any dataset, and all that was made
 * from it by augmenting or rewording. Such a family is named by the mark of its root.
 */
import { passageMark, questionMark, type Mark } from '../../domain/marks.ts';
import { transaction, type Db } from '../../store/database.ts';
import * as marks from '../../store/lineage/marks.ts';
import { isLikeOnItsPassage, isRewording, isStillLike } from './rewording.ts';
import type { Steps } from './steps.ts';

const ROWS_PER_TRANSACTION = 4000;

type Question = Pick<marks.MarkedQuestion, 'text' | 'passage'>;

export const markOf = ({ passage, text }: Question): Mark => questionMark(passage, text);

export class Families {
  readonly #kinship: marks.Kinship;

  constructor(db: Db) {
    this.#kinship = marks.openKinship(db);
  }

  rootOf(mark: Mark): Mark {
    const source = this.#kinship.sourceOf(mark);
    return source === undefined ? mark : this.rootOf(source);
  }

  ofQuestion(question: Question): Mark {
    return this.rootOf(markOf(question));
  }

  ofPassage(text: string): Mark {
    return this.rootOf(passageMark(text));
  }

  /** Call it in a transaction. Only roots are joined, so no chain of sources can close into a circle. */
  join(made: Mark, source: Mark): void {
    const madeRoot = this.rootOf(made);
    const sourceRoot = this.rootOf(source);
    if (madeRoot !== sourceRoot) this.#kinship.add(madeRoot, sourceRoot);
  }
}

/** The family of each of a dataset's passages, by its id. This is the unit of every interval, test and split. */
export function passageUnits(db: Db, datasetId: number): Map<number, Mark> {
  const families = new Families(db);
  const roots = new Map<Mark, Mark>();
  const rootOf = (source: Mark): Mark => roots.get(source) ?? roots.set(source, families.rootOf(source)).get(source)!;
  const passages = marks.readPassageMarks(db, datasetId);
  return new Map(passages.map(([id, mark, source]) => [id, source === null ? mark : rootOf(source)]));
}

/** The families of all passages of these datasets. */
export const passageFamilies = (db: Db, datasetIds: number[]): Set<Mark> =>
  new Set(datasetIds.flatMap((id) => [...passageUnits(db, id).values()]));

/** Adds up the figures of passages that are one unit. Units keep the order in which they first come. */
export function sumByUnit<Column extends string>(
  units: Map<number, Mark>,
  passages: (Record<NoInfer<Column>, number> & { passageId: number })[],
  columns: Column[],
): Record<Column, number[]> {
  const groups = [...Map.groupBy(passages, ({ passageId }) => units.get(passageId)).values()];
  const sums = (column: Column): number[] => groups.map((group) => group.reduce((sum, row) => sum + row[column], 0));
  return Object.fromEntries(columns.map((column) => [column, sums(column)])) as Record<Column, number[]>;
}

/** Marks a dataset's new passages, and puts its generated questions into their originals' families. */
export function* traceDataset(db: Db, datasetId: number, hasVariants: boolean): Steps {
  const marked: [passageId: number, mark: Mark][] = [];
  const save = (): void => transaction(db, () => marks.insertPassageMarks(db, datasetId, marked.splice(0)));
  for (const page of marks.unmarkedPassages(db, datasetId)) {
    for (const { id, text } of page) marked.push([id, passageMark(text)]);
    if (marked.length >= ROWS_PER_TRANSACTION) save();
    yield;
  }
  save();
  if (hasVariants) yield* joinVariants(db, datasetId);
}

function* joinVariants(db: Db, datasetId: number): Steps {
  const made: Mark[] = [];
  const sources: Mark[] = [];
  // Where a file brought variants without their original, the first stands in for it.
  const standIns = new Map<string, Question & { id: number }>();
  for (const page of marks.generatedQuestions(db, datasetId)) {
    for (const { original, originalId, originalText, originalPassage, ...variant } of page) {
      if (originalId === null && !standIns.has(original)) standIns.set(original, variant);
      const source =
        originalId === null
          ? standIns.get(original)!
          : { id: originalId, text: originalText!, passage: originalPassage! };
      // A user's file may mean something else by `original_id`, such as the document that a passage is from.
      if (!variant.key.startsWith(`${original}~`) && !isStillLike(db, variant.id, source.id)) continue;
      made.push(markOf(variant), variant.passage);
      sources.push(markOf(source), source.passage);
    }
    yield;
  }

  // In the order of the table, or each commit would rewrite most of its pages.
  const order = Uint32Array.from(made.keys()).sort((a, b) => made[a] - made[b]);
  const families = new Families(db);
  for (let done = 0; done < order.length; done += ROWS_PER_TRANSACTION) {
    transaction(db, () => {
      for (const link of order.subarray(done, done + ROWS_PER_TRANSACTION)) families.join(made[link], sources[link]);
    });
    yield;
  }
}

/**
 * Puts a question that the user wrote into the family of those that it rewords: the question that it was edited from,
 * if it is still like that one, and any on the same passage whose wording and answer it shares.
 */
export function traceWrittenQuestion(db: Db, questionId: number, editedFromId?: number): void {
  const written = marks.wordingOf(db, questionId)!;
  const sources = marks.wordingsOnPassage(db, written.passage).filter((other) => isRewording(written, other));
  if (editedFromId !== undefined && isStillLike(db, questionId, editedFromId))
    sources.push(marks.wordingOf(db, editedFromId)!);

  const families = new Families(db);
  transaction(db, () => {
    for (const source of sources) {
      families.join(written.passage, source.passage);
      families.join(markOf(written), markOf(source));
    }
  });
}

/** Puts a question that the user edited into the family of its earlier wording, if it is still like that. */
export function traceEditedQuestion(db: Db, questionId: number, earlier: Omit<marks.Wording, 'passage'>): void {
  const edited = marks.wordingOf(db, questionId)!;
  const source = { ...earlier, passage: edited.passage };
  if (isLikeOnItsPassage(edited, source)) transaction(db, () => new Families(db).join(markOf(edited), markOf(source)));
}
