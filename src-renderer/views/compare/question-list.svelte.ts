import type { AnnotationMarks } from '../../../src-main/contract/annotations.ts';
import type { Order, QuestionRow, Selection } from '../../../src-main/contract/slices.ts';
import { call } from '../../api/index.ts';

export interface View {
  selection: Selection;
  order: Order;
}

export interface Row extends QuestionRow, AnnotationMarks {
  /** Seeds of one set-up answer it differently too. */
  unstable: boolean;
}

const PAGE = 50;
const PAGES_KEPT = 12;

const pageOf = (index: number): number => Math.floor(Math.max(0, index) / PAGE);

async function fetchPage(view: View, page: number): Promise<{ total: number; rows: Row[] }> {
  const { total, rows } = await call('questions.list', { ...view, offset: page * PAGE, limit: PAGE });
  const questionIds = rows.map(({ id }) => id);
  const { runIds, normalized } = view.selection;
  const [marks, { unstable }] = await Promise.all([
    call('annotations.marks', { questionIds }),
    call('experiments.seedNoise', { runIds, questionIds, normalized }),
  ]);
  return { total, rows: rows.map((row, index) => ({ ...row, ...marks[index], unstable: unstable.includes(row.id) })) };
}

/** A slice's questions, of which only the pages near those in view are held. */
export class QuestionList {
  /** Null until the first page has come. */
  total = $state<number | null>(null);
  #pages = $state.raw<[page: number, rows: Row[]][]>([]);
  #view: View | null = null;
  #inView = [0];
  #filling = false;

  at(index: number): Row | undefined {
    return this.#pages.find(([page]) => page === pageOf(index))?.[1][index % PAGE];
  }

  /** Gives the function that puts the new rows in place of the old. */
  async read(view: View, around: number): Promise<() => void> {
    const pages = [pageOf(around), ...this.#inView.filter((page) => view === this.#view && page !== pageOf(around))];
    const fetched = await Promise.all(pages.map((page) => fetchPage(view, page)));
    return () => {
      this.#view = view;
      this.total = fetched[0].total;
      this.#pages = pages.map((page, index) => [page, fetched[index].rows]);
    };
  }

  async fetch(index: number): Promise<Row | undefined> {
    await this.#need(pageOf(index));
    return this.at(index);
  }

  /** Loads one page at a time, so that pages which were scrolled past are never asked for. */
  async show(first: number, last: number): Promise<void> {
    this.#inView = Array.from({ length: pageOf(last) - pageOf(first) + 1 }, (_, index) => pageOf(first) + index);
    if (this.#filling || !this.#view) return;
    this.#filling = true;
    try {
      for (let page; (page = this.#inView.find((each) => !this.#has(each))) !== undefined;) await this.#need(page);
    } finally {
      this.#filling = false;
    }
  }

  #has(page: number): boolean {
    return this.#pages.some(([held]) => held === page);
  }

  async #need(page: number): Promise<void> {
    const view = this.#view;
    if (!view || this.#has(page)) return;
    const { rows } = await fetchPage(view, page);
    if (view === this.#view && !this.#has(page)) this.#pages = [...this.#pages.slice(1 - PAGES_KEPT), [page, rows]];
  }
}
