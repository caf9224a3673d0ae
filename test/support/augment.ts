/** Small stand-ins for GloVe and for a translation model, in their real file formats. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../src-main/domain/random.ts';
import { tempFolder } from './workspace.ts';

/** A GloVe text file with a random vector for each word of the text. */
export function writeVectors(text, file = join(tempFolder(), 'vectors.txt')) {
  const lines = [...new Set(text.toLowerCase().match(/\p{L}+/gu))].map((word) => {
    const random = seededRandom(word);
    return `${word} ${Array.from({ length: 8 }, () => (random() - 0.5).toFixed(5)).join(' ')}\n`;
  });
  writeFileSync(file, lines.join(''));
  return file;
}

/**
 * A Marian model folder in ONNX form that copies its input, but for the words in `changes`. It serves for both
 * directions: `translators: [folder, folder]`. It spells ASCII only, and stops a long sentence short.
 */
export function writeTranslator(changes = { the: 'this', is: 'was' }, folder = tempFolder()) {
  const letters = Array.from({ length: 94 }, (_, i) => String.fromCharCode(33 + i));
  const words = Object.entries(changes).flat();
  // A word's piece ends with the space after it, so that it never matches the start of a longer word.
  const pieces = ['</s>', '<unk>', '<pad>', ' ', ...letters, ...words.map((word) => ` ${word} `), '>>cmn_Hans<<'];
  const next = pieces.map((piece, id) =>
    piece.length > 2 && Object.hasOwn(changes, piece.trim()) ? pieces.indexOf(` ${changes[piece.trim()]} `) : id,
  );
  const ids = { eos_token_id: 0, pad_token_id: 2, decoder_start_token_id: 2 };
  const sizes = {
    d_model: 1,
    encoder_layers: 1,
    decoder_layers: 1,
    encoder_attention_heads: 1,
    decoder_attention_heads: 1,
  };
  const text = { Sequence: { id: 'A', type_id: 0 } };
  const end = { SpecialToken: { id: '</s>', type_id: 0 } };
  const files = {
    'config.json': { model_type: 'marian', is_encoder_decoder: true, ...sizes, ...ids },
    'generation_config.json': { ...ids, num_beams: 4, bad_words_ids: [[2]], forced_eos_token_id: 0 },
    'tokenizer_config.json': {
      tokenizer_class: 'MarianTokenizer',
      eos_token: '</s>',
      unk_token: '<unk>',
      pad_token: '<pad>',
    },
    'tokenizer.json': {
      added_tokens: pieces.slice(0, 3).map((content, id) => ({ id, content, special: true })),
      normalizer: null,
      pre_tokenizer: null,
      post_processor: { type: 'TemplateProcessing', single: [text, end], pair: [], special_tokens: {} },
      decoder: { type: 'Fuse' },
      model: { type: 'Unigram', unk_id: 1, vocab: pieces.map((piece) => [piece, -1]) },
    },
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(content));

  mkdirSync(join(folder, 'onnx'));
  const encoder = onnx(
    [input('input_ids', INT64, 2), input('attention_mask', INT64, 2)],
    [node('Unsqueeze', ['input_ids', 'two'], 'ids'), node('Cast', ['ids'], 'last_hidden_state', { to: FLOAT })],
    [constant('two', [2])],
    ['last_hidden_state'],
  );
  // The cache grows by one at each step, so its length is the place of the token to copy.
  const past = 'past_key_values.0.decoder.key';
  const decoder = onnx(
    [input('input_ids', INT64, 2), input('encoder_hidden_states', FLOAT, 3), input(past, FLOAT, 4)],
    [
      node('Shape', [past], 'step', { start: 2, end: 3 }),
      node('Shape', ['encoder_hidden_states'], 'length', { start: 1, end: 2 }),
      node('Mod', ['step', 'length'], 'place'),
      node('Gather', ['encoder_hidden_states', 'place'], 'state', { axis: 1 }),
      node('Cast', ['state'], 'token', { to: INT64 }),
      node('Gather', ['next', 'token'], 'chosen'),
      node('Equal', ['chosen', 'all'], 'hot'),
      node('Cast', ['hot'], 'logits', { to: FLOAT }),
      node('Unsqueeze', ['state', 'two'], 'entry'),
      node('Concat', [past, 'entry'], 'present.0.decoder.key', { axis: 2 }),
    ],
    [constant('next', next), constant('all', [...pieces.keys()]), constant('two', [2])],
    ['logits', 'present.0.decoder.key'],
  );
  writeFileSync(join(folder, 'onnx/encoder_model.onnx'), encoder);
  writeFileSync(join(folder, 'onnx/decoder_model_merged.onnx'), decoder);
  return folder;
}

// ONNX is a protocol buffer; the field numbers are those of onnx.proto.
const FLOAT = 1;
const INT64 = 7;
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);

function message(fields) {
  const bytes = Object.entries(fields).flatMap(([number, values]) =>
    [values].flat().flatMap((value) => {
      if (typeof value === 'number') return [...varint(number << 3), ...varint(value)];
      const body = Buffer.from(value);
      return [...varint((number << 3) | 2), ...varint(body.length), ...body];
    }),
  );
  return Buffer.from(bytes);
}

function input(name, type, rank) {
  const shape = rank && message({ 1: Array.from({ length: rank }, (_, axis) => message({ 2: `${name}_${axis}` })) });
  return message({ 1: name, 2: message({ 1: message({ 1: type, 2: shape || [] }) }) });
}

function node(operation, inputs, output, attributes = {}) {
  const integers = Object.entries(attributes).map(([name, value]) => message({ 1: name, 3: value, 20: 2 }));
  return message({ 1: inputs, 2: output, 4: operation, 5: integers });
}

const constant = (name, values) => message({ 1: values.length, 2: INT64, 7: values, 8: name });

function onnx(inputs, nodes, constants, outputs) {
  const graph = message({
    1: nodes,
    2: 'copy',
    5: constants,
    11: inputs,
    12: outputs.map((name) => input(name, FLOAT, 0)),
  });
  return message({ 1: 8, 7: graph, 8: message({ 2: 17 }) });
}
