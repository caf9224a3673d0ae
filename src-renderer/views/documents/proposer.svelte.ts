import { toFailure } from '../../../src-main/contract/errors.ts';
import { DEFAULT_MODEL, type ModelRef } from '../../../src-main/contract/models.ts';
import type { Span } from '../../../src-main/domain/types.ts';
import { call } from '../../api/index.ts';

export interface Asked {
  model: ModelRef;
  question: string;
  passage: string;
}

/** The model that proposes answers. It stays chosen while the user looks at other screens. */
class Proposer {
  /** Null when the user marks every answer. */
  model = $state.raw<ModelRef | null>(DEFAULT_MODEL);
  /** Why the last question got no proposal. */
  problem = $state('');
  /** Spans hold offsets, so they are kept with the very text that they are for. */
  #latest = $state.raw<Asked & { spans: Span[] }>();
  #wanted: Asked | undefined;
  #isBusy = false;

  /** The best first. Undefined until the model has answered just this. */
  spansFor({ model, question, passage }: Asked): Span[] | undefined {
    const latest = this.#latest;
    const isSame = latest?.model === model && latest.question === question && latest.passage === passage;
    return isSame ? latest.spans : undefined;
  }

  /** One request is in flight at a time, and only the last of those that came meanwhile follows it. */
  async ask(asked: Asked): Promise<void> {
    this.#wanted = asked;
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (!this.spansFor(this.#wanted)) {
      const wanted: Asked = this.#wanted;
      this.#latest = { ...wanted, spans: await this.#answer(wanted) };
    }
    this.#isBusy = false;
  }

  async #answer({ model, question, passage }: Asked): Promise<Span[]> {
    try {
      const [answer] = await call('models.ask', { models: [model], question, passage, settings: { abstain: false } });
      this.problem = answer.trained
        ? ''
        : `${answer.model} has not learnt to answer questions, so it proposes nothing.`;
      return answer.trained ? answer.nbest.flatMap(({ span }) => span ?? []) : [];
    } catch (error) {
      this.problem = toFailure(error).message;
      return [];
    }
  }
}

export const proposer = new Proposer();
