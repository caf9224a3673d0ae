import type { AskedAnswer, TokenOdds } from '../contract/models.ts';
import { loadNetwork } from '../model/index.ts';
import type { Logits, Network } from '../model/network.ts';
import { toPrediction } from './decode.ts';
import { HEAD_SEED, type Answerer } from './predict.ts';
import { answerQuestions, type Reader } from './reader.ts';
import { Tokenizer, type Tokens } from './tokenizer.ts';
import type { Window } from './windows.ts';

const LEAST_PROBABILITY = 0.002;

/** The models of the last question. They stay loaded for as long as this process lives. */
const loaded = new Map<string, { network: Network; tokenizer: Tokenizer }>();

const keyOf = ({ checkpoint, precision }: Answerer): string => `${precision} ${checkpoint.stamp} ${checkpoint.folder}`;

export async function ask(input: { answerers: Answerer[]; question: string; passage: string }): Promise<AskedAnswer[]> {
  const keys = input.answerers.map(keyOf);
  for (const [key, { network }] of loaded) {
    if (keys.includes(key)) continue;
    network.dispose();
    loaded.delete(key);
  }
  const answers: AskedAnswer[] = [];
  for (const [index, { checkpoint, settings, precision }] of input.answerers.entries()) {
    const model = loaded.get(keys[index]) ?? {
      tokenizer: await Tokenizer.load(checkpoint),
      network: await loadNetwork(checkpoint.folder, { precision, seed: HEAD_SEED }),
    };
    loaded.set(keys[index], model);
    const began = performance.now();
    const answer = await answerWithOdds({ ...model, settings }, input.question, input.passage);
    answers.push({
      ...answer,
      model: checkpoint.name,
      trained: model.network.hadHead,
      milliseconds: performance.now() - began,
    });
  }
  return answers;
}

async function answerWithOdds(
  reader: Reader,
  question: string,
  passage: string,
): Promise<Omit<AskedAnswer, 'model' | 'trained' | 'milliseconds'>> {
  /** Each passage token with its highest logits over the windows. */
  const seen: { start: number; end: number; logits: [start: number, end: number] }[] = [];
  const noAnswer = [Infinity, Infinity];
  const onWindow = ({ first, last, shift }: Window, { start, end }: Logits, { starts, ends }: Tokens): void => {
    if (start[0] + end[0] < noAnswer[0] + noAnswer[1]) noAnswer.splice(0, 2, start[0], end[0]);
    for (let token = first; token < last; token++) {
      const [earlierStart, earlierEnd] = seen[token]?.logits ?? [-Infinity, -Infinity];
      const logits: [number, number] = [
        Math.max(earlierStart, start[token + shift]),
        Math.max(earlierEnd, end[token + shift]),
      ];
      seen[token] = { start: starts[token], end: ends[token], logits };
    }
  };
  const [[, nbest]] = await Array.fromAsync(
    answerQuestions(reader, [{ text: passage, questions: [{ text: question }] }], { onWindow }),
  );

  // "No answer" takes its share of the probability where the model may give it.
  const [startOdds, endOdds] = [0, 1].map((side) =>
    softmax([...seen.map(({ logits }) => logits[side]), reader.settings.abstain ? noAnswer[side] : -Infinity]),
  );
  const tokens = seen
    .map(({ start, end }, token): TokenOdds => ({
      start,
      end,
      startProbability: startOdds[token],
      endProbability: endOdds[token],
    }))
    .filter(({ startProbability, endProbability }) => Math.max(startProbability, endProbability) >= LEAST_PROBABILITY);
  const { key: _key, ...answer } = toPrediction('', nbest);
  return { ...answer, tokens };
}

function softmax(logits: number[]): number[] {
  const largest = logits.reduce((a, b) => Math.max(a, b));
  const weights = logits.map((logit) => Math.exp(logit - largest));
  const sum = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / sum);
}
