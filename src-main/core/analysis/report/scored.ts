import type { Dataset } from '../../../contract/datasets.ts';
import type { Metric } from '../../../contract/report.ts';
import type { Mark } from '../../../domain/marks.ts';
import { term } from '../../../domain/query/syntax.ts';
import {
  hasAcceptances,
  readPatterns,
  readFact,
  readFurtherScores,
  readLengths,
  readScores,
  type AnswerFlag,
  type Lengths,
  type ScoreColumns,
} from '../../../store/report.ts';
import type { Slice } from '../../../store/slices/slice.ts';
import { passageUnits } from '../../lineage/families.ts';
import { Group, type Values } from './group.ts';

export type RunValues = Record<Metric | 'accepted' | 'missing', Values>;

/** Scores that ask for the gold and nothing else, and scores that allow more words around it. */
const MATCHING: Metric[] = ['em', 'f1', 'near'];
const HOLDING: Metric[] = ['contains', 'recall'];

/** The slice's questions that have a gold, with every run's scores on each. */
export class ScoredQuestions {
  readonly columns: ScoreColumns;
  readonly runs: RunValues[];
  /** The leading ones first. The adjudicated scores are among them only when a verdict accepts an answer. */
  readonly metrics: Metric[];
  readonly all: Group;
  readonly #slice: Slice;
  readonly #dataset: Dataset;
  #questionIds?: number[];
  #domains?: Map<string, Group>;
  #lengths?: Lengths;

  constructor(slice: Slice, dataset: Dataset, anyMissing: boolean, anyFreeForm: boolean) {
    this.#slice = slice;
    this.#dataset = dataset;
    this.columns = readScores(slice);
    const { passage, patterns, f1 } = this.columns;
    const further = once(() => readFurtherScores(slice));
    const accepted = hasAcceptances(slice) ? readPatterns(slice, 'accepted') : [];
    const missing = once(() => (anyMissing ? readPatterns(slice, 'missing') : []));
    const adjudicated = accepted.some((pattern) => pattern.includes('1'));
    const matching: Metric[] = adjudicated ? [...MATCHING, 'adjudicatedEm', 'adjudicatedF1'] : MATCHING;
    const holding: Metric[] = adjudicated && anyFreeForm ? [...HOLDING, 'adjudicatedContains'] : HOLDING;
    this.metrics = anyFreeForm ? [...holding, ...matching] : [...matching, ...holding];
    this.runs = slice.runs.map((_, run) => {
      const em = flagsOf(patterns, run, patterns.length);
      const contains = once(() => flagsOf(further().containing, run, patterns.length));
      const isMissing = once(() => flagsOf(missing(), run, patterns.length));
      const isAccepted = flagsOf(accepted, run, patterns.length);
      const lifted = (values: Values): Values =>
        adjudicated ? values.map((value, question) => Math.max(value, isAccepted[question])) : values;
      const adjudicatedContains = once(() => lifted(contains()));
      // A table of groups shows few of them, and reading them is most of its time.
      return {
        em,
        f1: f1[run],
        get near() {
          return further().near[run];
        },
        get contains() {
          return contains();
        },
        get recall() {
          return further().recall[run];
        },
        get adjudicatedContains() {
          return adjudicatedContains();
        },
        adjudicatedEm: lifted(em),
        adjudicatedF1: lifted(f1[run]),
        accepted: isAccepted,
        get missing() {
          return isMissing();
        },
      };
    });
    const terms = dataset.unlabelled > 0 || slice.corrected ? [term('is', 'labelled')] : [];
    const everyQuestion = new Int32Array(passage.length).map((_, question) => question);
    this.all = new Group(
      numberUnits(passage, passageUnits(slice.db, dataset.id)),
      everyQuestion,
      terms,
      slice.circular,
    );
  }

  get lengths(): Lengths {
    return (this.#lengths ??= readLengths(this.#slice));
  }

  /** The mean length of a run's answers to some of the questions. */
  meanLength(group: Group, run: number): number {
    return group.total(this.lengths.answers[run]) / group.size;
  }

  /** For each run, 1 on the questions where its answer has the flag. */
  flags(flag: AnswerFlag): Values[] {
    const patterns = readPatterns(this.#slice, flag);
    return this.runs.map((_, run) => flagsOf(patterns, run, patterns.length));
  }

  get questionIds(): number[] {
    return (this.#questionIds ??= readFact<number>(this.#slice, 'id'));
  }

  /** In the dataset's order. */
  get domains(): Map<string, Group> {
    if (this.#domains) return this.#domains;
    if (this.#dataset.domains.length === 1) return new Map([[this.#dataset.domains[0].name, this.all]]);
    const domains = readFact<string>(this.#slice, 'domain');
    const members = [...Map.groupBy(this.all.members, (question) => domains[question])];
    this.#domains = new Map(members.map(([name, questions]) => [name, this.all.part(questions, term('domain', name))]));
    return this.#domains;
  }
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}

/** One run's digit of each pattern; 0 where there are none. */
function flagsOf(patterns: string[], run: number, questions: number): Uint8Array {
  const flags = new Uint8Array(questions);
  for (let question = 0; question < patterns.length; question++) flags[question] = +(patterns[question][run] === '1');
  return flags;
}

/** Numbers the units of the questions' passages from 0. */
function numberUnits(passageIds: Float64Array, units: Map<number, Mark>): Int32Array {
  const numbers = new Map<Mark, number>();
  return new Int32Array(passageIds).map((passageId) => {
    const unit = units.get(passageId)!;
    if (!numbers.has(unit)) numbers.set(unit, numbers.size);
    return numbers.get(unit)!;
  });
}
