/** Tells documents from datasets and predictions, for a user who has not said which a file is. */
import { stat } from 'node:fs/promises';
import { UserError } from '../../contract/errors.ts';
import { looksLikeJson } from '../json.ts';
import { Source } from '../source.ts';
import { headerScore, mapColumns } from '../tables/columns.ts';
import { kindOf } from './find.ts';
import { openPassageTable, passageColumn } from './table.ts';

const NOUNS = {
  pdf: 'a PDF',
  word: 'a Word file',
  html: 'a web page',
  markdown: 'Markdown',
  convertible: 'a document',
};
const LINES_SAMPLED = 50;
const ROWS_SAMPLED = 20;
/** In bytes. A workbook is read whole, and a larger one would keep the user waiting for this guess. */
const LARGEST_WORKBOOK = 500_000;
/** In characters. Under "id" and "text", shorter cells are a model's answers. */
const SHORTEST_PASSAGE = 100;

/** Sentences, in which a space follows each comma, and no line that names a table's columns. */
function isProse(head: string): boolean {
  const lines = head
    .slice(0, 20_000)
    .split(/[\r\n]+/, LINES_SAMPLED)
    .map((line) => line.trim())
    .filter(Boolean);
  const rows = lines.filter((line) => /\t|[,;|][^\s\d”’]/.test(line));
  return (
    !looksLikeJson(head) &&
    !/^\s*<[!?a-z]/i.test(head) &&
    rows.length < lines.length / 2 &&
    lines.some((line) => /\p{L}\p{M}*\p{Sentence_Terminal}/u.test(line)) &&
    lines.every((line) => headerScore(line.split(/[,;|\t]/)) < (line === lines[0] ? 1 : 2))
  );
}

async function isPassageTable(source: Source): Promise<boolean> {
  if (source.container === 'zip' && source.size > LARGEST_WORKBOOK) return false;
  const found = await openPassageTable(source, {});
  if (found.layout !== 'table') return false;
  const { headers } = found.table;
  const passage = passageColumn(headers);
  const { question, answer, start } = mapColumns(headers, { passage });
  if (passage === undefined || question || answer || start) return false;
  let rows = 0;
  let hasPassage = false;
  for await (const { cells } of found.table.rows()) {
    // Other tools keep questions and spans in nested fields, or under headers of their own.
    const others = Object.entries(cells).flatMap(([header, cell]) => (header === passage ? [] : [cell]));
    if (others.some((cell) => Array.isArray(cell) || /[?？؟]\s*$/.test(String(cell).slice(-10)))) return false;
    hasPassage ||= String(cells[passage]).length >= SHORTEST_PASSAGE;
    if (++rows === ROWS_SAMPLED) break;
  }
  return hasPassage;
}

/** What kind of document a path is, in words; undefined for anything else, and for what cannot be read. */
async function documentNoun(path: string): Promise<string | undefined> {
  const kind = kindOf(path);
  try {
    if ((await stat(path)).isDirectory()) return 'a folder';
    if (kind && kind !== 'text' && kind !== 'table') return NOUNS[kind];
    const source = await Source.open(path);
    if (source.container === 'text' && isProse(await source.head())) return 'prose';
    return (await isPassageTable(source)) ? 'a table of passages' : undefined;
  } catch {
    return undefined;
  }
}

/** For a file that could not be opened as a dataset: the error to give, which points to documents if it is one. */
export async function pointToDocuments(path: string, error: unknown): Promise<unknown> {
  const noun = error instanceof UserError && error.kind === 'bad-input' && (await documentNoun(path));
  if (!noun) return error;
  const keepsCause = noun === 'a folder' || noun === 'a table of passages';
  const cause = keepsCause ? error.message : `${path} is ${noun}, not a dataset of questions.`;
  return new UserError(
    'bad-input',
    `${cause} To get passages that you can write questions on, use "import documents".`,
  );
}

/** A dataset may come with its README, so one file of that kind decides. */
export async function areDocuments(paths: string[]): Promise<boolean> {
  let documents = 0;
  for (const path of paths) {
    if (documents > 0 && kindOf(path) !== 'table') continue;
    if (await documentNoun(path)) documents++;
    else if (kindOf(path) === 'table') return false;
  }
  return documents > 0;
}
