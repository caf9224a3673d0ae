/** Runs translation models in ONNX form. Only folders are read here: the core has done any downloading. */
import { availableParallelism } from 'node:os';
import {
  AutoModelForSeq2SeqLM,
  AutoTokenizer,
  cat,
  env,
  full,
  StoppingCriteria,
  type PreTrainedModel,
  type PreTrainedTokenizer,
  type Tensor,
} from '@huggingface/transformers';
import { UserError } from '../contract/errors.ts';
import { TARGET_TOKENS } from './target-tokens.ts';

env.allowRemoteModels = false;
env.useFSCache = false;

/** Both directions of a pivot. */
const MODELS_KEPT = 2;
const LONGEST_OUTPUT = 400;

interface Request {
  folder: string;
  /** Changes with the model's files. */
  version: string;
  /** Language codes. */
  from: string;
  to: string;
  sentences: string[];
}

interface Translator {
  tokenizer: PreTrainedTokenizer;
  model: PreTrainedModel;
}

const loaded = new Map<string, Translator>();

async function load(folder: string, version: string): Promise<Translator> {
  let translator = loaded.get(version);
  if (translator) return translator;
  if (loaded.size === MODELS_KEPT) {
    for (const { model } of loaded.values()) await model.dispose();
    loaded.clear();
  }
  try {
    translator = {
      tokenizer: await AutoTokenizer.from_pretrained(folder),
      model: await AutoModelForSeq2SeqLM.from_pretrained(folder, {
        // Quantised weights scale by the batch, so a sentence's translation would depend on its company.
        dtype: 'fp32',
        // The arena grows by doubling, and Electron ends a process on one allocation over 2 GiB.
        session_options: { enableCpuMemArena: false, intraOpNumThreads: availableParallelism() },
      }),
    };
  } catch (cause) {
    const { message } = cause as Error;
    throw new UserError('bad-input', `${folder} cannot be loaded as a translation model: ${message}`, { cause });
  }
  loaded.set(version, translator);
  return translator;
}

/** The library lets a finished row write on, and stops only when all rows end at the same step. */
class HasEnded extends StoppingCriteria {
  readonly #end: number;

  constructor(end: number) {
    super();
    this.#end = end;
  }

  override _call(rows: number[][]): boolean[] {
    return rows.map((row) => row.map(Number).includes(this.#end, 1));
  }
}

/** The tokeniser would cut a target token into pieces like any text, so its id is put in afterwards. */
function encode(
  tokenizer: PreTrainedTokenizer,
  texts: string[],
  to: string,
): Record<'input_ids' | 'attention_mask', Tensor> {
  const { input_ids, attention_mask } = tokenizer(texts, { padding: true, truncation: false });
  const target = TARGET_TOKENS[to];
  const id = target === undefined ? undefined : (tokenizer.convert_tokens_to_ids(target) as number | undefined);
  if (id === undefined || id === tokenizer.unk_token_id) return { input_ids, attention_mask };
  const after = (first: number, rows: Tensor): Tensor => cat([full([texts.length, 1], BigInt(first)), rows], 1);
  return { input_ids: after(id, input_ids), attention_mask: after(1, attention_mask) };
}

/** Translates one batch, greedily. Null stands for a translation that the model did not finish or could not spell. */
export async function translateTask({ folder, version, from, to, sentences }: Request): Promise<(string | null)[]> {
  const { tokenizer, model } = await load(folder, version);
  const names = new Intl.DisplayNames('en', { type: 'language' });
  const needsInstruction = /t5$/.test(model.config.model_type ?? '');
  const instruction = needsInstruction ? `translate ${names.of(from)} to ${names.of(to)}: ` : '';
  const inputs = encode(
    tokenizer,
    sentences.map((sentence) => instruction + sentence),
    to,
  );
  const end = tokenizer.eos_token_id;
  const longest = Math.min(LONGEST_OUTPUT, 2 * inputs.input_ids.dims[1] + 16);
  const outputs = (await model.generate({
    ...inputs,
    num_beams: 1,
    do_sample: false,
    max_new_tokens: longest,
    stopping_criteria: new HasEnded(end),
  } as Parameters<PreTrainedModel['generate']>[0])) as Tensor;

  return (outputs.tolist() as bigint[][]).map((row) => {
    // Not the last place: OPUS-MT's settings force an end mark there, even on a translation that is cut off.
    const tokens = row.slice(1, longest).map(Number);
    const text = tokens.slice(0, Math.max(0, tokens.indexOf(end)));
    if (text.length === 0 || text.includes(tokenizer.unk_token_id)) return null;
    return tokenizer.decode(text, { skip_special_tokens: true });
  });
}
