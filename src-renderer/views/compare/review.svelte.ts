import type { Edited, QuestionAnnotations } from '../../../src-main/contract/annotations.ts';
import { toFailure } from '../../../src-main/contract/errors.ts';
import type { QuestionDetail } from '../../../src-main/contract/slices.ts';
import { goldEntries, trimSpan } from '../../../src-main/domain/gold-edits.ts';
import type { Span } from '../../../src-main/domain/types.ts';
import { call } from '../../api/index.ts';
import { route } from '../../state/route.svelte.ts';
import { toasts } from '../../state/toasts.svelte.ts';
import { groupAnswers, showAnswers } from './answers.ts';
import { QuestionList, type View } from './question-list.svelte.ts';
import { Turns } from './turns.ts';

export type OpenQuestion = QuestionDetail & { annotations: QuestionAnnotations };

/** What the keys act on: a run's answer, a gold answer or, with neither, the question. */
export interface Target {
  runId?: number;
  entry?: number;
}

const BLIND_KEY = 'compare:blind';

async function fetchQuestion({ selection }: View, id: number): Promise<OpenQuestion> {
  const [detail, annotations] = await Promise.all([
    call('questions.detail', { selection, id }),
    call('annotations.get', { questionId: id }),
  ]);
  return { ...detail, annotations };
}

/**
 * The open question and its place in the list. Moves and edits run strictly in turn, each on the state that the one
 * before left, so that keys pressed faster than the core answers still land on the right question.
 */
export class Review {
  readonly list = new QuestionList();
  question = $state.raw<OpenQuestion | null>(null);
  /** Where the question is in the list or, once an edit has taken it out of the slice, where it was. */
  index = $state(0);
  inSlice = $state(true);
  target = $state.raw<Target>({});
  /** The span that is selected in the passage. */
  picked = $state.raw<Span | null>(null);
  /** The run that diffs are taken against; null for the gold. */
  reference = $state<number | null>(null);
  /** Why the slice cannot be listed. */
  problem = $state('');
  /** What the last edit did. */
  status = $state('');
  /** Whether another question or target is on its way. */
  moving = $state(false);
  /** Whether a tag on an answer goes to every compared run that gave it. */
  tagsAlike = $state(true);
  blind = $state(localStorage.getItem(BLIND_KEY) !== null);

  readonly #secret = crypto.randomUUID();
  #view: View | null = null;
  readonly #turns = new Turns();
  /** The next question, asked for while this one is read. */
  #ahead: { view: View; id: number; question: Promise<OpenQuestion | null> } | undefined;
  #moves = 0;
  #stale = false;
  #closed = false;

  readonly groups = $derived(
    this.question ? groupAnswers(showAnswers(this.question, this.blind ? this.#secret : null)) : [],
  );
  readonly answers = $derived(this.groups.flat());
  /** The corrected gold is the one to show and edit, whichever the scores use. */
  readonly gold = $derived(this.question && (this.question.corrected ?? this.question.imported));
  readonly golds = $derived(this.question && this.gold ? goldEntries(this.question.passage.text, this.gold) : []);
  readonly answer = $derived(this.answers.find(({ runId }) => runId === this.target.runId));
  readonly runId = $derived(this.answer?.runId ?? null);
  /** The other runs that gave the chosen answer. */
  readonly alike = $derived(
    this.groups.find((group) => group.includes(this.answer!))?.filter((other) => other !== this.answer) ?? [],
  );
  /** The span to keep in view. */
  readonly focus = $derived(
    this.picked ??
      this.answer?.span ??
      this.golds[this.target.entry ?? 0]?.span ??
      this.answers.find(({ span }) => span)?.span ??
      null,
  );

  /** Follows the route. A new filter or order starts at its top, unless the route names another question. */
  open(view: View, wanted: number | null): void {
    const before = this.#view;
    if (JSON.stringify(view) === JSON.stringify(before)) {
      if (wanted !== null && wanted !== this.question?.id) this.goToQuestion(wanted);
      return;
    }
    this.#view = view;
    const refiltered = view.order !== before?.order || view.selection.query !== before.selection.query;
    const id = refiltered && wanted === this.question?.id ? null : wanted;
    this.#move(() => (view === this.#view ? this.#start(view, id) : undefined));
  }

  close(): void {
    this.#closed = true;
  }

  refresh(): void {
    this.#stale = true;
    this.#run(() => {});
  }

  /** Runs an edit in its turn. It gives what it did, or a line that says why it did nothing. */
  act(edit: (question: OpenQuestion) => Promise<Edited | string | undefined> | void): void {
    this.#run(async () => {
      const done = this.question && (await edit(this.question));
      if (!done) return;
      if (typeof done === 'string') this.status = done;
      else this.saved(done);
    });
  }

  saved({ label, changed }: Edited): void {
    this.status = `${changed > 0 ? 'Saved' : 'No change'}: ${label}`;
    this.refresh();
  }

  /** For a key whose meaning depends on what the keys before it did. */
  decide(choose: () => void): void {
    this.#move(() => this.#turns.cutIn(choose));
  }

  /** Undoes or redoes, and opens the question that changed. */
  travel(direction: 'undo' | 'redo'): void {
    this.#move(async () => {
      if (!(await call('annotations.history', {}))[direction]) return void (this.status = `Nothing to ${direction}`);
      const { label, questionId } = await call(`annotations.${direction}`, {});
      await this.#reload();
      const selection = { ...this.#view!.selection, query: '' };
      const isHere = questionId && (await call('questions.position', { selection, id: questionId })) !== null;
      if (isHere && questionId !== this.question?.id) await this.#reveal(questionId);
      this.status = `${direction === 'undo' ? 'Undone' : 'Redone'}: ${label}`;
    });
  }

  goTo(index: number): void {
    this.#move(() => this.#showAt(index));
  }

  goToQuestion(id: number): void {
    this.#move(() => this.#reveal(id));
  }

  step(by: number): void {
    this.#move(() => this.#showAt(this.index + (by > 0 && !this.inSlice ? by - 1 : by)));
  }

  /** Opens the next question that is not reviewed, going round the end of the list. */
  nextToReview(): void {
    this.#move(() => this.#showUnreviewed(this.index));
  }

  /** With `differing`, passes over runs that repeat an answer. */
  stepTarget(by: number, differing = false): void {
    this.#move(() => {
      const golds = this.golds.map((_, entry) => ({ entry }));
      const stops = differing
        ? this.groups.map((group) => group.find((answer) => answer === this.answer) ?? group[0])
        : this.answers;
      const all: Target[] = [{}, ...golds, ...stops.map(({ runId }) => ({ runId }))];
      const at = all.findIndex(({ runId = null, entry }) => runId === this.runId && entry === this.target.entry);
      this.target = all[(at + by + all.length) % all.length];
    });
  }

  pick(span: Span | null): void {
    this.picked = span && this.question && trimSpan(this.question.passage.text, span);
  }

  setBlind(on: boolean): void {
    this.blind = on;
    this.target = {};
    this.reference = null;
    if (on) localStorage.setItem(BLIND_KEY, '');
    else localStorage.removeItem(BLIND_KEY);
  }

  async #reveal(id: number): Promise<void> {
    const position = await call('questions.position', { ...this.#view!, id });
    await this.#show(id, position);
  }

  #run(task: () => unknown, finish?: () => void): void {
    this.#turns.add(async () => {
      try {
        if (this.#stale && !this.#closed) await this.#reload();
        await task();
      } catch (error) {
        toasts.error(error);
      }
      finish?.();
    });
  }

  #move(task: () => unknown): void {
    this.moving = ++this.#moves > 0;
    this.#run(task, () => (this.moving = --this.#moves > 0));
  }

  async #start(view: View, id: number | null): Promise<void> {
    try {
      const position = id === null ? null : await call('questions.position', { ...view, id });
      await this.list.load(view, position ?? 0);
      this.problem = '';
      if (this.list.total === 0) this.question = null;
      else if (position !== null) await this.#show(id!, position);
      else await (view.order === 'review' ? this.#showUnreviewed(0) : this.#showAt(0));
    } catch (error) {
      this.problem = toFailure(error).message;
      this.question = null;
    }
  }

  async #reload(): Promise<void> {
    this.#stale = false;
    this.#ahead = undefined;
    const view = this.#view;
    if (!view) return;
    if (!this.question) return this.#start(view, null);
    const { id } = this.question;
    try {
      const [position] = await Promise.all([
        call('questions.position', { ...view, id }),
        this.list.load(view, this.index),
      ]);
      await this.#show(id, position);
    } catch {
      // The question, a run or a tag of the filter is gone. Starting afresh says which, if it matters.
      await this.#start(view, null);
    }
  }

  async #showAt(wanted: number): Promise<void> {
    const index = Math.max(0, Math.min(wanted, (this.list.total ?? 0) - 1));
    const row = await this.list.fetch(index);
    if (row) await this.#show(row.id, index);
  }

  async #showUnreviewed(from: number): Promise<void> {
    const total = this.list.total ?? 0;
    for (let ahead = 0; ahead < total; ahead++) {
      const index = (from + ahead) % total;
      if (!(await this.list.fetch(index))?.reviewed) return this.#showAt(index);
    }
    await this.#showAt(from);
    this.status = 'Every question of the slice is reviewed';
  }

  async #show(id: number, position: number | null): Promise<void> {
    const view = this.#view!;
    const ahead = this.#ahead?.view === view && this.#ahead.id === id ? await this.#ahead.question : null;
    const question = ahead ?? (await fetchQuestion(view, id));
    if (id !== this.question?.id) {
      // Staying on one run suits tagging its errors, but would give it away in a blind review.
      this.target = this.blind ? {} : { runId: this.runId ?? undefined };
      this.picked = null;
      this.status = '';
    }
    this.question = question;
    if (this.target.entry !== undefined && this.target.entry >= this.golds.length) this.target = {};
    this.index = position ?? this.index;
    this.inSlice = position !== null;
    if (!this.#closed && route.screen === 'compare') route.replace({ question: id });

    const next = this.list.at(this.index + Number(this.inSlice));
    this.#ahead = next && { view, id: next.id, question: fetchQuestion(view, next.id).catch(() => null) };
  }
}
