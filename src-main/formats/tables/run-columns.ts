/** Recognises the columns that hold a model's answers, and those that go with each. */
import type { ColumnMapping } from '../../contract/formats.ts';
import { answerParts, isSpan } from '../answer-object.ts';
import { passesThroughList } from '../field-paths.ts';
import { isObject } from '../json.ts';
import { findColumn, HEADERS, plainHeader, PREDICTION_HEADERS } from './columns.ts';
import { firstCells, type Table } from './table.ts';

const anyOf = (words: string): RegExp => new RegExp(`^(${words.trim().split(/\s+/).join('|')})$`);

const PREDICTED = anyOf('preds? predicted predictions? generated generation completion');
const ANSWER = anyOf('answers? responses? output');
/** "Short answer" and "Answer (annotator 2)" are people's. */
const NO_MODEL = anyOf(String.raw`
  \d+ [a-z] gold golden true truth correct right wrong incorrect false expected reference ref target accepted exported
  validated detected plausible possible candidate orig original old new short long full final best first second third
  other extra additional all alt alternate alternative optional normali[sz]ed human annotator\d* labell?er\d* worker\d*
  rater\d* reviewer\d* expert yes no is has meta metadata text span list`);
const MODEL = anyOf(String.raw`
  \w*(gpt|bert|llama|claude|gemini|gemma|m[ix]+s?tral|qwen|deepseek|electra|bart|bidaf)\w* [a-z]+\d\w* phi flan
  llm baseline ours tuned finetuned rag`);
const FORM = anyOf('texts? spans? str string');
/** These say something about an answer. */
const ABOUT = anyOf(`
  scores? confidence probability prob logits? start end offsets? index idx ranges? f1 em match exact correct length len
  type kind tokens? id time date status users count label class notes? comments? source category`);

function headerWords(header: string): string[] {
  const parted = header.replace(/(?<=\p{Ll})(?=\p{Lu}\p{Ll})/gu, ' ').toLowerCase();
  return parted.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The last word says what a column holds, unless it says whose: "answer_page" and "generated_by" hold no answer. */
function endsAsAnswer(words: string[]): boolean {
  const rest = words.slice(words.findLastIndex((word) => PREDICTED.test(word) || ANSWER.test(word)) + 1);
  return rest.every((word) => FORM.test(word) || /^(\d+|[a-z])$/.test(word)) || rest.some((word) => MODEL.test(word));
}

/** Beside a plain "answer", a "response" or an "output" may be what that was picked from, or be picked in its place. */
export const namesRawOutput = (header: string): boolean =>
  /^(responses?|output|completion|generation|text)$/.test(headerWords(header).at(-1) ?? '') &&
  !headerWords(header).some((word) => /^(pred|answer)/.test(word));

/** Beside the golds, also "BERT answer", "Answer (GPT-4)" and plain "response". */
export function namesRun(header: string, hasGold: boolean): boolean {
  const words = headerWords(header);
  if (header.length > 100 || passesThroughList(header) || words.some((word) => ABOUT.test(word))) return false;
  if (!endsAsAnswer(words)) return false;
  if (words.some((word) => PREDICTED.test(word))) return !words.includes('question') && !/^meta/.test(header);
  const others = words.filter((word) => !ANSWER.test(word));
  if (!hasGold || others.length === words.length || /^(meta|response.*\.)|\.(suggestion|responses)/.test(header))
    return false;
  if (others.length === 0) return plainHeader(header) !== 'answers';
  return !NO_MODEL.test(others[0]) && !/^answers?\d+$/.test(plainHeader(header));
}

const isMark = (cell: unknown): boolean =>
  /^(true|false|yes|no|accept|reject|ignore|[01]|0?[.,]\d+|1[.,]0+)$/i.test(String(cell).trim());

/** A list's later items may be other requests' outputs. */
function isAnswer(cell: unknown): boolean {
  if (Array.isArray(cell)) return cell.length === 0 || isAnswer(cell[0]);
  return !isObject(cell) || answerParts(cell).text !== undefined || isSpan(cell);
}

/** Of the columns that have no role in `mapping`. */
export async function findRunColumns(table: Table, mapping: ColumnMapping): Promise<string[]> {
  const named = Object.values(mapping);
  const found: string[] = [];
  for (const header of table.headers.filter((header) => !named.includes(header))) {
    const isUsual = PREDICTION_HEADERS.includes(plainHeader(header));
    if (!isUsual && !namesRun(header, Boolean(mapping.answer))) continue;
    const cells = await firstCells(table, header);
    if (cells.length > 0 && !cells.every(isMark) && cells.every(isAnswer)) found.push(header);
  }
  return found;
}

export type Companions = Record<'start' | 'end' | 'confidence', string | null>;
export type Rivals = 'none' | 'golds' | 'runs';

/** `bert_score` goes with `bert_answer` or `bert`, and a plain `score` with an answer that has no rivals. */
export function companionsOf(column: string, headers: string[], rivals: Rivals): Companions {
  const words = headerWords(column);
  const model = words.filter((word) => !ANSWER.test(word) && word !== 'text');
  const stems = [words, model, model.filter((word) => !PREDICTED.test(word))].map((stem) => stem.join(''));
  if (model.length > 0 && model.every((word) => PREDICTED.test(word))) stems.push('pred', 'predicted', 'prediction');
  const others = headers.filter((header) => header !== column);
  // Beside golds, "score" is as likely the answer's F1.
  const plain = { none: HEADERS, golds: { confidence: ['confidence', 'probability'] }, runs: {} }[rivals];
  const find = (role: keyof Companions): string | null => {
    const own = stems.filter(Boolean).flatMap((stem) => HEADERS[role].flatMap((name) => [stem + name, name + stem]));
    const named = others.find((header) => own.includes(headerWords(header).join('')));
    return named ?? findColumn(others, (plain as Partial<typeof HEADERS>)[role] ?? []) ?? null;
  };
  return { start: find('start'), end: find('end'), confidence: find('confidence') };
}
