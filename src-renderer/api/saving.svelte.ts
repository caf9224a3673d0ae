/** Knows of every edit that is not yet on disk: being typed, waiting its turn, sent, or failed. */
import { untrack } from 'svelte';
import type { EditName } from '../../src-main/contract/edits.ts';
import { toFailure, type ErrorKind } from '../../src-main/contract/errors.ts';
import type { CallInput } from '../../src-main/contract/index.ts';
import { describeEdit } from '../../src-main/present/edits.ts';
import { send } from './bridge.ts';

export interface UnsavedEdit {
  key: string;
  label: string;
  text?: string;
  /** Set once it has failed. */
  cause?: string;
  retry?(): Promise<unknown>;
}

/** Not the edit's own fault. Any other failure is a refusal, which the form that sent it shows. */
const MISHAPS: ErrorKind[] = ['system', 'internal', 'cancelled'];
/** Made again later, these would act on something else, or undo what the user has done since. */
const NEVER_KEPT: EditName[] = ['annotations.undo', 'annotations.redo', 'items.delete', 'items.restore'];

const keyOf = (name: EditName, place: unknown[]): string => JSON.stringify([name, ...place]);
const lineOf = ({ label, cause }: Pick<UnsavedEdit, 'label' | 'cause'>): string => `${label}: ${cause}`;

class Saving {
  isBusy = $state(false);
  /** Whether the latest edit reached the disk. */
  hasSaved = $state(false);
  #edits = $state.raw<UnsavedEdit[]>([]);
  readonly failed = $derived(this.#edits.filter(({ cause }) => cause !== undefined));

  readonly #work = new Set<Promise<unknown>>();
  readonly #drafts = new Set<() => void>();
  readonly #forms = new Set<string>();
  /** Refusals that come while the window waits to close, which nobody would see. */
  #refusals: string[] | undefined;

  get isAllSaved(): boolean {
    return !this.isBusy && this.failed.length === 0 && this.#forms.size === 0;
  }

  /** Counts work that leads to an edit as saving. */
  track<Result>(work: Promise<Result>): Promise<Result> {
    const done = (): void => this.#change(() => this.#work.delete(work));
    this.#change(() => this.#work.add(work));
    work.then(done, done);
    return work;
  }

  /** Text that is typed and not yet sent. `save` sends it, and calls `endDraft`. */
  beginDraft(save: () => void): void {
    this.#change(() => this.#drafts.add(save));
  }

  endDraft(save: () => void): void {
    this.#change(() => this.#drafts.delete(save));
  }

  sendDrafts(): void {
    for (const save of [...this.#drafts]) save();
  }

  /** Text in a form, which only the user can submit. Gives the function that lets go of it. */
  holdForm(label: string): () => void {
    this.#forms.add(label);
    return () => this.#forms.delete(label);
  }

  /** The text of a note that was sent and is not on disk. */
  noteOn(questionId: number, runId: number | null): string | undefined {
    return this.#edits.find(({ key }) => key === keyOf('annotations.note', [questionId, runId]))?.text;
  }

  send<Name extends EditName>(name: Name, input: CallInput<Name>): Promise<unknown> {
    const { label, text, place } = describeEdit(name, input);
    const edit: UnsavedEdit = { key: keyOf(name, place), label, text, retry: () => this.send(name, input) };
    this.#edits = [...untrack(() => this.#edits).filter(({ key }) => key !== edit.key), edit];
    const saved = (value: unknown): unknown => {
      this.discard(edit);
      this.hasSaved = true;
      return value;
    };
    const failed = (error: unknown): never => {
      const { kind, message: cause } = toFailure(error);
      // A note has no form to keep its text.
      if (name === 'annotations.note' || (MISHAPS.includes(kind) && !NEVER_KEPT.includes(name))) {
        this.#edits = this.#edits.map((each) => (each === edit ? { ...edit, cause } : each));
      } else {
        this.discard(edit);
        this.#refusals?.push(lineOf({ label, cause }));
      }
      this.hasSaved = false;
      throw error;
    };
    return this.track(send(name, input).then(saved, failed));
  }

  /** An edit that could not even be sent. */
  lose(label: string, cause: string, text?: string): void {
    this.#edits = [...this.#edits, { key: crypto.randomUUID(), label, text, cause }];
    this.hasSaved = false;
  }

  discard(edit: UnsavedEdit): void {
    this.#edits = this.#edits.filter((each) => each !== edit);
  }

  /** In the order that they were made. Those that fail again stay in `failed`. */
  retry(): void {
    for (const edit of this.failed) edit.retry?.().catch(() => {});
  }

  /** Saves all that can be saved, and gives a line for each edit that cannot. */
  async settle(): Promise<string[]> {
    const refusals: string[] = (this.#refusals = []);
    this.retry();
    do {
      this.sendDrafts();
      await Promise.allSettled(this.#work);
      // Keys that were pressed before may still be on their way to the page.
      await new Promise((resolve) => setTimeout(resolve));
    } while (this.isBusy);
    this.#refusals = undefined;
    return [...this.failed.map(lineOf), ...refusals, ...this.#forms];
  }

  #change(change: () => void): void {
    change();
    this.isBusy = this.#work.size + this.#drafts.size > 0;
  }
}

export const saving = new Saving();
