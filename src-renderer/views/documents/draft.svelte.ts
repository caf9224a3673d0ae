import type { PassageQuestion } from '../../../src-main/contract/documents.ts';
import type { ModelRef } from '../../../src-main/contract/models.ts';
import { trimSpan } from '../../../src-main/domain/spans.ts';
import type { Span } from '../../../src-main/domain/types.ts';
import { findAll } from '../compare/picking.ts';
import { proposer, type Asked } from './proposer.svelte.ts';

/** What the user has said of the answer. Until then, it is the model's. */
type Marked = { kind: 'typed'; words: string } | { kind: 'picked'; span: Span } | { kind: 'unanswerable' };

/** A question that is being written or edited on one passage. */
export class Draft {
  question = $state('');
  /** Null while the question is new. */
  editing = $state.raw<PassageQuestion | null>(null);
  #marked = $state.raw<Marked | null>(null);
  /** Which of the proposals, or of the places of the typed words. */
  #turn = $state(0);
  readonly #context: () => { passage: string; model: ModelRef | null };

  constructor(context: () => { passage: string; model: ModelRef | null }) {
    this.#context = context;
  }

  get passage(): string {
    return this.#context().passage;
  }

  /** What the model is to answer, if anything. */
  readonly asked: Asked | null = $derived.by(() => {
    const { passage, model } = this.#context();
    const question = this.question.trim();
    return model !== null && question && !this.#marked ? { model, question, passage } : null;
  });
  readonly isWaiting = $derived(this.asked !== null && proposer.spansFor(this.asked) === undefined);

  readonly choices: Span[] = $derived.by(() => {
    const marked = this.#marked;
    if (!marked) return (this.asked && proposer.spansFor(this.asked)) ?? [];
    if (marked.kind === 'typed') return findAll(this.passage, marked.words);
    return marked.kind === 'picked' ? [marked.span] : [];
  });
  readonly place = $derived(Math.min(this.#turn, Math.max(0, this.choices.length - 1)));
  readonly span: Span | undefined = $derived(this.choices.at(this.place));
  readonly isProposed = $derived(!this.#marked && this.span !== undefined);
  readonly isUnanswerable = $derived(this.#marked?.kind === 'unanswerable');
  readonly isComplete = $derived(this.question.trim() !== '' && (this.isUnanswerable || this.span !== undefined));

  /** The text of the answer's field. */
  get answer(): string {
    if (this.#marked?.kind === 'typed') return this.#marked.words;
    return this.span ? this.passage.slice(this.span.start, this.span.end).replaceAll('\n', ' ') : '';
  }

  set answer(words: string) {
    this.#mark({ kind: 'typed', words });
  }

  /** An edited question keeps its other answers for as long as its first is left alone. */
  get gold(): { spans: Span[]; unanswerable: boolean } {
    const { span, isUnanswerable: unanswerable } = this;
    const earlier = this.editing?.gold.spans ?? [];
    const isKept = span && earlier[0]?.start === span.start && earlier[0].end === span.end;
    return { spans: isKept ? earlier : span ? [span] : [], unanswerable };
  }

  pick(selected: Span | null): void {
    const span = selected && trimSpan(this.passage, selected);
    if (span) this.#mark({ kind: 'picked', span });
  }

  setUnanswerable(isOn: boolean): void {
    this.#mark(isOn ? { kind: 'unanswerable' } : null);
  }

  /** Goes round the choices. */
  turn(direction: 1 | -1): void {
    this.#turn = (this.place + direction + this.choices.length) % this.choices.length || 0;
  }

  forgetAnswer(): void {
    this.#mark(null);
  }

  /** Begins anew, or on a question that was written before. */
  start(editing: PassageQuestion | null = null): void {
    this.editing = editing;
    this.question = editing?.text ?? '';
    this.setUnanswerable(editing?.gold.state === 'unanswerable');
    const span = editing?.gold.spans.at(0);
    if (span) this.#mark({ kind: 'picked', span });
  }

  #mark(marked: Marked | null): void {
    this.#marked = marked;
    this.#turn = 0;
  }
}
