/** A file of questions: one on each line, or in a table's column. */
import { text as readAll } from 'node:stream/consumers';
import { questionsIn } from '../../present/documents.ts';
import { looksLikeJson } from '../json.ts';
import { recognise } from '../recognise/recognise.ts';
import type { Source } from '../source.ts';
import { findColumn, HEADERS, listColumns, mapColumns } from '../tables/columns.ts';
import { requireOneSheet } from '../tables/table.ts';
import { kindOf } from './find.ts';

const LINES_SEARCHED = 5;

async function isTable(source: Source): Promise<boolean> {
  if (source.container === 'zip' || source.container === 'parquet') return true;
  const head = await source.head();
  const lines = head.split(/[\r\n]+/, LINES_SEARCHED).map((line) => line.split(/[,;|\t]/));
  return looksLikeJson(head) || lines.some((cells) => cells.length > 1 && findColumn(cells, HEADERS.question));
}

export async function readQuestionList(source: Source): Promise<string[]> {
  if (kindOf(source.path) === 'word') throw source.error('is a Word file. Save its questions as text');
  if (!(await isTable(source))) return questionsIn(await readAll(source.text()));
  const found = await recognise(source);
  if (found.layout !== 'table') throw source.error('is no list of questions');
  const { table } = found;
  const { question } = mapColumns(table.headers);
  if (!question) throw source.error(`has no column named "question". ${listColumns(table.headers)}`);
  requireOneSheet(source, table);
  const cells = await Array.fromAsync(table.rows([question]), ({ cells }) => cells[question]);
  return cells.flatMap((cell) => (typeof cell === 'string' && cell.trim()) || []);
}
