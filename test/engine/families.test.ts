import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DEFAULT_WINDOWS } from '../../src-main/contract/model-settings.ts';
import { seededRandom } from '../../src-main/domain/random.ts';
import { averageCandidates } from '../../src-main/engine/decode.ts';
import { answerQuestions } from '../../src-main/engine/reader.ts';
import { Tokenizer } from '../../src-main/engine/tokenizer.ts';
import { Batches, encodeTrainingSet } from '../../src-main/engine/training-set.ts';
import { slideWindows } from '../../src-main/engine/windows.ts';
import { WordOdds } from '../../src-main/engine/word-odds.ts';
import { sentencePiece, TINY_VOCABULARIES, writeTinyTokenizer } from '../support/tiny-tokenizers.ts';
import { tempFolder } from '../support/workspace.ts';

const TYPES = Object.keys(TINY_VOCABULARIES);
const open = (folder, types = 2) => Tokenizer.load({ folder, name: 'tiny', vocabularySize: 1000, types });
const write = (type, more = {}) => writeTinyTokenizer(type, { 'config.json': { model_type: type }, ...more });
const load = (type, more) => open(write(type, more));
const withSettings = (type, settings) => load(type, { 'tokenizer_config.json': settings });

async function pair(tokenizer, question, passage) {
  const [{ ids, types }] = slideWindows(tokenizer, ...(await tokenizer.ids([question, passage])), DEFAULT_WINDOWS);
  return { ids: [...ids], types: types.join('') };
}

async function pieces(tokenizer, text) {
  const { starts, ends } = await tokenizer.tokens(text);
  return Array.from(starts, (start, token) => text.slice(start, ends[token]));
}

// What transformers 5.27 gives for the same files.
test.each([
  ['bert', [2, 7, 3, 8, 5, 3], '000111'],
  ['roberta', [0, 90, 75, 68, 87, 2, 2, 68, 266, 2], '0000000000'],
  ['xlm-roberta', [0, 41, 2, 2, 4, 5, 39, 2], '00000000'],
  ['camembert', [5, 44, 6, 6, 7, 8, 42, 6], '00000000'],
  ['deberta-v2', [1, 41, 2, 4, 5, 39, 2], '0001111'],
])('%s makes a pair as transformers does', async (type, ids, types) => {
  expect(await pair(await load(type), 'what', 'a city')).toEqual({ ids, types });
});

describe('the settings', () => {
  const whole = (more) => ({
    'tokenizer.json': {
      version: '1.0',
      normalizer: { type: 'BertNormalizer', clean_text: true, handle_chinese_chars: true, lowercase: false },
      pre_tokenizer: { type: 'BertPreTokenizer' },
      model: {
        type: 'WordPiece',
        vocab: { '[UNK]': 0, '[CLS]': 1, '[SEP]': 2, a: 3, city: 4 },
        unk_token: '[UNK]',
        continuing_subword_prefix: '##',
        max_input_chars_per_word: 100,
      },
      ...more,
    },
  });

  test("a tokenizer.json's own template counts, whatever its order", async () => {
    const cls = { SpecialToken: { id: '[CLS]', type_id: 0 } };
    const text = (id, type_id) => ({ Sequence: { id, type_id } });
    const post_processor = {
      type: 'TemplateProcessing',
      single: [cls, text('A', 0)],
      pair: [cls, text('A', 1), cls, text('B', 0)],
      special_tokens: { '[CLS]': { id: '[CLS]', ids: [1], tokens: ['[CLS]'] } },
    };
    const tokenizer = await load('bert', whole({ post_processor }));
    expect(await pair(tokenizer, 'a', 'city city')).toEqual({ ids: [1, 3, 1, 4, 4], types: '01000' });
  });

  test('overrule a tokenizer.json, unless their class takes it as it is', async () => {
    const idOfCity = async (settings) =>
      (await (await load('bert', { ...whole(), 'tokenizer_config.json': settings })).ids(['City']))[0][0];
    expect(await idOfCity({})).toBe(0);
    expect(await idOfCity({ do_lower_case: true })).toBe(4);
    expect(await idOfCity({ do_lower_case: true, tokenizer_class: 'PreTrainedTokenizerFast' })).toBe(0);
  });

  test('put a space before the first word, and its offsets stay whole', async () => {
    expect(await pieces(await load('roberta'), 'the city')).toEqual(['t', 'h', 'e', 'city']);
    const spaced = await withSettings('roberta', { add_prefix_space: true });
    expect(await pieces(spaced, 'the city')).toEqual(['the', 'city']);
    expect(await pieces(spaced, 'a city')).toEqual(['', 'a', 'city']);
  });

  test('add tokens, from the old file or the new', async () => {
    const next = Object.keys(JSON.parse(TINY_VOCABULARIES.roberta()['vocab.json'])).length;
    const old = await load('roberta', { 'added_tokens.json': { '[TLE]': next + 1, '[PAR]': next } });
    const added_tokens_decoder = { [next]: { content: '[PAR]' }, [next + 1]: { content: '[TLE]' } };
    for (const tokenizer of [old, await withSettings('roberta', { added_tokens_decoder })]) {
      expect((await tokenizer.ids(['[PAR][TLE]']))[0]).toEqual(Int32Array.of(next, next + 1));
    }
  });

  test("may add CamemBERT's unused token beyond the network's table, but no other", async () => {
    const adding = (content) => {
      const folder = write('bert', { ...whole(), 'added_tokens.json': { [content]: 5 } });
      return Tokenizer.load({ folder, name: 'tiny', vocabularySize: 5, types: 1 });
    };
    await expect(adding('<unk>NOTUSED')).resolves.toBeInstanceOf(Tokenizer);
    await expect(adding('river')).rejects.toThrow(/6 tokens, but the network knows 5/);
  });

  test('give no type ids to a network that has one type, or was trained without them', async () => {
    expect((await pair(await open(write('bert'), 1), 'what', 'city')).types).toBe('00000');
    const without = await withSettings('bert', { model_input_names: ['input_ids', 'attention_mask'] });
    expect((await pair(without, 'what', 'city')).types).toBe('00000');
  });
});

test('a tokeniser that we cannot build is refused, with the remedy', async () => {
  await expect(withSettings('bert', { tokenizer_class: 'BertJapaneseTokenizer' })).rejects.toThrow(
    /BertJapaneseTokenizer.*tokenizer\.json/,
  );
  await expect(load('deberta-v2', { 'spm.model': sentencePiece(['[UNK]'], 2) })).rejects.toThrow(/tokenizer\.json/);
  await expect(load('deberta-v2', { 'spm.model': 'not a model' })).rejects.toThrow(/tiny cannot be used/);
  const folder = write('roberta');
  rmSync(join(folder, 'merges.txt'));
  await expect(open(folder)).rejects.toThrow(/has no tokeniser.*vocab\.json with merges\.txt/);
});

test('a model that was trained on word pieces keeps them, whatever class its settings name', async () => {
  const trained = { 'tokenizer_config.json': { tokenizer_class: 'BertJapaneseTokenizer' }, 'spanwise.json': {} };
  expect(await pair(await load('bert', trained), 'what', 'a city')).toEqual(
    await pair(await load('bert'), 'what', 'a city'),
  );
});

describe.each(TYPES)('%s', (type) => {
  const text = ' Denver’s <s> river [SEP]</s>  <mask>\n日本 👨‍👩‍👧 1,000 cafe\u0301 the city ';

  async function read(seed, onWindow) {
    const random = seededRandom('logits', seed);
    const draw = (ids) => Float32Array.from(ids, () => 5 * random());
    const network = { logits: (windows) => windows.map(({ ids }) => ({ start: draw(ids), end: draw(ids) })) };
    const settings = { windowLength: 32, overlap: 8, maxAnswerLength: 6, abstain: false, threshold: 0 };
    const reader = { network, tokenizer: await load(type), settings };
    const passages = [{ text, questions: [{ text: 'what </s> [SEP]' }] }];
    return (await Array.fromAsync(answerQuestions(reader, passages, { onWindow })))[0][1];
  }

  test('saves all that it is made from', async () => {
    const tokenizer = await load(type, { 'added_tokens.json': { river: 0 } });
    const saved = writeTinyTokenizer(type, { 'config.json': { model_type: type } });
    for (const file of Object.keys(TINY_VOCABULARIES[type]())) rmSync(join(saved, file));
    await tokenizer.save(saved);
    expect(await (await open(saved)).tokens(text)).toEqual(await tokenizer.tokens(text));
    expect(readdirSync(saved)).toContain('added_tokens.json');
    expect(readFileSync(join(saved, 'tokenizer_config.json'), 'utf8')).toMatch(/do_lower_case|add_prefix_space/);
  });

  test.each(['', '</s>', '[SEP]'])('keeps its offsets after control characters that follow "%s"', async (before) => {
    const found = await pieces(await load(type), `${before}\x01\x01 the city`);
    expect(found.slice(-2)).toEqual(['the', 'city']);
  });

  test('trains on the tokens of the gold, and on no space before it', async () => {
    const tokenizer = await load(type);
    const golds = ['Denver', 'river', '日本', '本', 'the city'];
    const questions = golds.map((gold) => {
      const start = text.indexOf(gold);
      return { text: ' what\n', state: 'answered', spans: [{ start, end: start + gold.length }] };
    });
    const { ids, starts, ends } = await tokenizer.tokens(text);
    for (const [index, question] of questions.entries()) {
      const passages = [{ text, questions: [question] }];
      const path = join(tempFolder(), 'windows');
      const batches = new Batches(await encodeTrainingSet(passages, tokenizer, DEFAULT_WINDOWS, path, () => {}), 1, 1);
      const [window] = batches.after(0);
      batches.close();
      expect({ ids: [...window.ids], types: window.types.join('') }).toEqual(await pair(tokenizer, 'what', text));
      const shift = window.ids.length - 1 - ids.length;
      const first = window.start.indexOf(1) - shift;
      const last = window.end.indexOf(1) - shift;
      expect(ends[first]).toBeGreaterThan(starts[first]);
      expect(text.slice(starts[first], ends[last])).toBe(golds[index]);
      expect(ends[first - 1] ?? 0).toBeLessThanOrEqual(starts[first]);
      expect(starts[last + 1] ?? text.length).toBeGreaterThanOrEqual(ends[last]);
    }
  });

  test('answers in whole words, each span once, whatever the logits', async () => {
    for (let seed = 0; seed < 10; seed++) {
      const nbest = await read(seed);
      expect(averageCandidates([nbest])).toEqual(nbest);
      for (const answer of nbest) {
        const { start, end } = answer.span;
        expect(answer.text).toMatch(/^\S(.*\S)?$/s);
        for (const word of ['Denver', '’s', 'river', '👨‍👩‍👧', '1,000', 'cafe\u0301', 'city']) {
          const at = text.indexOf(word);
          expect([start, end].filter((edge) => edge > at && edge < at + word.length)).toEqual([]);
        }
      }
    }
  });

  test('gives odds for words that do not overlap', async () => {
    const odds = new WordOdds();
    await read(1, (...window) => odds.add(...window));
    const words = odds.words(text, false);
    expect(words.map(({ start, end }) => text.slice(start, end))).toEqual(expect.arrayContaining(['1,000']));
    for (const [index, { start }] of words.entries()) expect(start).toBeGreaterThanOrEqual(words[index - 1]?.end ?? 0);
    expect(words.reduce((sum, { endProbability }) => sum + endProbability, 0)).toBeCloseTo(1, 1);
  });
});
