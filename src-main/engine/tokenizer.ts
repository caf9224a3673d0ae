import { existsSync, readFileSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import tokenizers from 'tokenizers';
import { z } from 'zod';
import { UserError } from '../contract/errors.ts';
import { offsetMap } from '../domain/offsets.ts';
import { readOptional, TOKENIZER_FILES, type ModelFolder } from './model-folder.ts';

const SETTINGS_FILE = 'tokenizer_config.json';
const SPECIAL = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]'];
const GROUP = { passages: 64, characters: 100_000 };
const MARKS = /\p{M}+/uy;

const settingsFile = z.looseObject({
  do_lower_case: z.boolean().optional(),
  strip_accents: z.boolean().nullish(),
  tokenize_chinese_chars: z.boolean().optional(),
});
type Settings = z.infer<typeof settingsFile>;

/** A text's tokens, with where each lies in UTF-16 units. */
export interface Tokens {
  ids: Int32Array;
  starts: Int32Array;
  ends: Int32Array;
}

interface Readable {
  text: string;
  questions: { text: string }[];
}

interface Tokenised<Passage> {
  passage: Passage;
  tokens: Tokens;
  questionIds: Int32Array[];
}

export class Tokenizer {
  readonly cls: number;
  readonly sep: number;
  readonly #folder: string;
  readonly #settings: Settings;
  readonly #native: tokenizers.Tokenizer;

  static async load(checkpoint: ModelFolder): Promise<Tokenizer> {
    return new Tokenizer(checkpoint, await readOptional(join(checkpoint.folder, SETTINGS_FILE), settingsFile));
  }

  private constructor({ folder, name, vocabularySize }: ModelFolder, settings: Settings) {
    this.#folder = folder;
    this.#settings = settings;
    const unusable = (cause: string): UserError =>
      new UserError('bad-input', `The tokeniser of ${name} cannot be used: ${cause}`);
    try {
      this.#native = existsSync(join(folder, 'tokenizer.json'))
        ? tokenizers.Tokenizer.fromFile(join(folder, 'tokenizer.json'))
        : fromVocabulary(join(folder, 'vocab.txt'), this.#settings);
    } catch (error) {
      throw unusable((error as Error).message);
    }
    // A saved tokeniser remembers the length that it was last used with.
    this.#native.disableTruncation();
    this.#native.disablePadding();
    [this.cls, this.sep] = ['[CLS]', '[SEP]', '[UNK]'].map((token) => {
      const id = this.#native.tokenToId(token);
      if (id === null) throw unusable(`it has no ${token} token.`);
      return id;
    });
    const size = this.#native.getVocabSize();
    if (size > vocabularySize) throw unusable(`it has ${size} tokens, but the network knows ${vocabularySize}.`);
  }

  async ids(texts: string[]): Promise<Int32Array[]> {
    const encodings = await Promise.all(
      texts.map((text) => this.#native.encode(text, null, { addSpecialTokens: false })),
    );
    return encodings.map((encoding) => Int32Array.from(encoding.getIds()));
  }

  async tokens(text: string): Promise<Tokens> {
    const encoding = await this.#native.encode(text, null, { addSpecialTokens: false });
    const { toUtf16 } = offsetMap(text);
    const offsets = encoding.getOffsets();
    const starts = Int32Array.from(offsets, ([start]) => toUtf16(start));
    const ends = Int32Array.from(offsets, ([, codePoint], token) => {
      // An uncased tokeniser drops a combining accent, which still belongs to the letter before it.
      const end = (MARKS.lastIndex = toUtf16(codePoint));
      return MARKS.test(text) ? Math.max(end, Math.min(MARKS.lastIndex, starts[token + 1] ?? text.length)) : end;
    });
    return { ids: Int32Array.from(encoding.getIds()), starts, ends };
  }

  /** Gives each passage with its tokens and its questions'. A group goes to the library's threads at once. */
  async *read<Passage extends Readable>(passages: Iterable<Passage>): AsyncGenerator<Tokenised<Passage>> {
    const tokenise = async (passage: Passage): Promise<Tokenised<Passage>> => {
      const questions = passage.questions.map(({ text }) => text);
      const [tokens, questionIds] = await Promise.all([this.tokens(passage.text), this.ids(questions)]);
      return { passage, tokens, questionIds };
    };
    let group: Passage[] = [];
    let characters = 0;
    for (const passage of passages) {
      characters += passage.text.length;
      if (group.push(passage) < GROUP.passages && characters < GROUP.characters) continue;
      yield* await Promise.all(group.map(tokenise));
      group = [];
      characters = 0;
    }
    yield* await Promise.all(group.map(tokenise));
  }

  async save(folder: string): Promise<void> {
    for (const file of TOKENIZER_FILES.filter((name) => existsSync(join(this.#folder, name)))) {
      // Not copyFile, which would carry over a read-only mode.
      await writeFile(join(folder, file), await readFile(join(this.#folder, file)));
    }
    // Without this setting, transformers lower-cases whatever the tokeniser's own file says.
    const lowerCase = (this.#native.getNormalizer()?.normalizeString('A') ?? 'A') === 'a';
    await writeFile(
      join(folder, SETTINGS_FILE),
      JSON.stringify({ ...this.#settings, do_lower_case: lowerCase }, null, 2),
    );
  }
}

function fromVocabulary(path: string, settings: Settings): tokenizers.Tokenizer {
  const words = new TextDecoder()
    .decode(readFileSync(path))
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  const lowercase = settings.do_lower_case ?? !words.some((word) => /^[A-Z]/.test(word));
  const vocabulary = Object.fromEntries(words.map((word, id) => [word, id]));
  const native = new tokenizers.Tokenizer(tokenizers.WordPiece.init(vocabulary, { unkToken: '[UNK]' }));
  native.setNormalizer(
    tokenizers.bertNormalizer({
      lowercase,
      stripAccents: settings.strip_accents ?? lowercase,
      handleChineseChars: settings.tokenize_chinese_chars ?? true,
    }),
  );
  native.setPreTokenizer(tokenizers.bertPreTokenizer());
  native.addSpecialTokens(SPECIAL.filter((token) => token in vocabulary));
  return native;
}
