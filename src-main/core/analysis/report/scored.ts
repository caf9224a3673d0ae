import type { Dataset } from '../../../contract/datasets.ts';
import type { Metric } from '../../../contract/report.ts';
import { term } from '../../../domain/query/syntax.ts';
import { readFact, readScores, relatedPassages, type ScoreColumns } from '../../../store/report.ts';
import type { Slice } from '../../../store/slices/slice.ts';
import { Group, type Values } from './group.ts';

export type RunValues = Record<Metric | 'accepted' | 'missing', Values>;

/** The slice's questions that have a gold, with every run's scores on each. */
export class ScoredQuestions {
  readonly columns: ScoreColumns;
  readonly runs: RunValues[];
  /** The adjudicated scores are among them only when a verdict accepts an answer. */
  readonly metrics: Metric[];
  readonly all: Group;
  readonly #slice: Slice;
  readonly #dataset: Dataset;
  #domains?: Map<string, Group>;

  constructor(slice: Slice, dataset: Dataset, anyMissing: boolean) {
    this.#slice = slice;
    this.#dataset = dataset;
    this.columns = readScores(slice, anyMissing);
    const { passage, right, accepted, missing, f1, near } = this.columns;
    const adjudicated = accepted.some((runs) => runs > 0);
    this.metrics = adjudicated ? ['em', 'f1', 'near', 'adjudicatedEm', 'adjudicatedF1'] : ['em', 'f1', 'near'];
    this.runs = slice.runs.map((_, run) => {
      const em = bitOf(right, run);
      const isAccepted = bitOf(accepted, run);
      const lifted = (values: Values): Values =>
        adjudicated ? values.map((value, question) => Math.max(value, isAccepted[question])) : values;
      return {
        em,
        f1: f1[run],
        near: near[run],
        adjudicatedEm: lifted(em),
        adjudicatedF1: lifted(f1[run]),
        accepted: isAccepted,
        missing: bitOf(missing, run),
      };
    });
    const related = relatedPassages(slice.db, dataset.id, dataset.generated > 0);
    const terms = dataset.unlabelled > 0 || slice.corrected ? [term('is', 'labelled')] : [];
    const everyQuestion = new Int32Array(passage.length).map((_, question) => question);
    this.all = new Group(numberPassages(passage, related), everyQuestion, terms, slice.circular);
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

function bitOf(bits: Float64Array, run: number): Uint8Array {
  const flags = new Uint8Array(bits.length);
  for (let question = 0; question < bits.length; question++) flags[question] = (bits[question] >> run) & 1;
  return flags;
}

/** Numbers the passages from 0. Related ones get one number (by union-find), so that they are resampled together. */
function numberPassages(passages: Float64Array, related: number[][]): Int32Array {
  const parents = new Map<number, number>();
  const rootOf = (passage: number): number => {
    let root = passage;
    while (parents.has(root)) root = parents.get(root)!;
    if (root !== passage) parents.set(passage, root);
    return root;
  };
  for (const [first, ...others] of related) {
    for (const other of others) if (rootOf(other) !== rootOf(first)) parents.set(rootOf(other), rootOf(first));
  }
  const numbers = new Map<number, number>();
  return new Int32Array(passages).map((passage) => {
    const root = rootOf(passage);
    if (!numbers.has(root)) numbers.set(root, numbers.size);
    return numbers.get(root)!;
  });
}
