/** Which of a table's columns a dataset is read from. */
import { COLUMN_ROLES, MAX_RUN_COLUMNS, type ColumnMapping, type FileOptions } from '../../contract/formats.ts';
import { isSpan } from '../answer-object.ts';
import { passesThroughList } from '../field-paths.ts';
import { flag } from '../fields.ts';
import { unpacked } from '../tables/cell.ts';
import {
  findColumn,
  GOLD_HEADERS,
  headerScore,
  listColumns,
  mapColumns,
  namedColumn,
  plainHeader,
  unknownColumn,
} from '../tables/columns.ts';
import { companionsOf, findRunColumns, namesRun, type Rivals } from '../tables/run-columns.ts';
import { firstCells, firstRows, type Table } from '../tables/table.ts';
import { holdsSpans } from './answer-cell.ts';
import { extras } from './given.ts';
import { isRanges, isVerdict } from './labellers.ts';

const EXTRA_COLUMNS = Object.keys(extras.shape);
/** Tools put these beside the answers. */
const BESIDE_ANSWERS = ['detected_answers', 'annotation_id', 'validated_answers'];
const UNANSWERABLE_HEADERS = ['isimpossible', 'impossible', 'isunanswerable', 'unanswerable', 'noanswer'];
const ANSWERABLE_HEADERS = ['isanswerable', 'answerable', 'hasanswer', 'ispossible'];
/** A span of this share of its passage is all of it, give or take white space. */
const WHOLE_PASSAGE = 0.95;
const SPAN_HEADER =
  /^(consensus|labels?|entities|annotations|offsets|(answer|gold)?(char)?(spans?|ranges?|offsets)|responses.+|.+responses)$/;

/** A column of yes and no that says which questions have no answer. */
export interface FlagColumn {
  header: string;
  /** The value that means "unanswerable". */
  unanswerable: boolean;
}

export interface RowColumns {
  mapping: ColumnMapping;
  /** Such as "Answer 2", beside the answer's. */
  further: string[];
  flag?: FlagColumn;
  /** Each holds a model's answers. */
  runs: string[];
  /** All of those, and whatever else is no metadata. */
  used: string[];
}

/** Other tools carry Spanwise's own fields along, but spell the answers their way. */
export const isOwnExport = (headers: string[]): boolean =>
  ['answer_start', 'state', 'original_id', 'scoring'].every((name) => headers.includes(name));

/** The names under which labelling tools give spans. A column with such a name may hold something else. */
export const isSpanHeader = (header: string): boolean => SPAN_HEADER.test(plainHeader(header));

/** Whether a column of this name, beside a question's own, may be read as something other than metadata. */
export const hasMeaning = (header: string): boolean =>
  headerScore([header]) > 0 ||
  namesRun(header, true) ||
  /^(answers?\d+|consensus)$/.test(plainHeader(header)) ||
  [...UNANSWERABLE_HEADERS, ...ANSWERABLE_HEADERS].includes(plainHeader(header)) ||
  [...EXTRA_COLUMNS, ...BESIDE_ANSWERS].includes(header);

/** Says what keeps a table from being read with these columns, if anything does. */
export function mappingProblem(headers: string[], { mapping, runs }: RowColumns): string | undefined {
  const unknown = unknownColumn(headers, [...Object.values(mapping), ...runs]);
  if (runs.length > MAX_RUN_COLUMNS)
    return `is past the limit of ${MAX_RUN_COLUMNS} columns of models' answers. Choose some with --runs, or none with --no-runs`;
  const lacking = (['question', 'passage'] as const).filter((role) => !mapping[role]);
  if (unknown || lacking.length === 0) return unknown;
  const roles = lacking.map((role) => COLUMN_ROLES[role].toLowerCase()).join(' or ');
  return `has no ${roles} column that can be recognised. ${listColumns(headers)}. Choose the columns in the import dialog, or with --columns`;
}

async function spanColumn(table: Table): Promise<string | undefined> {
  const isSpans = (cell: unknown): boolean =>
    holdsSpans(unpacked(cell)) ||
    (typeof cell === 'string' && /^[\d[(]/.test(cell) && (isRanges(cell) || /^[[(]\d+, ?\d+[\])]$/.test(cell))) ||
    isSpan(cell);
  const isEmptyList = (cell: unknown): boolean => String(cell) === '[]' || (Array.isArray(cell) && cell.length === 0);
  let unfilled: string | undefined;
  const rank = (header: string): number => Number(header !== 'consensus');
  for (const header of table.headers.filter(isSpanHeader).toSorted((a, b) => rank(a) - rank(b))) {
    const cells = await firstCells(table, header);
    if (cells.some(isSpans)) return header;
    if (cells.length > 0 && cells.every(isEmptyList)) unfilled ??= header;
  }
  return unfilled;
}

/** The header names the answers' column, unless its cells turn out to be something else. */
async function answerColumn(table: Table, chosen: ColumnMapping): Promise<string | null> {
  const { headers } = table;
  const holdsOnly = async (header: string, test: (cell: unknown) => boolean): Promise<boolean> => {
    const cells = await firstCells(table, header);
    return cells.length > 0 && cells.every(test);
  };
  const { answer = null, ...others } = mapColumns(headers, chosen);
  const gold = findColumn(
    headers.filter((header) => !Object.values(others).includes(header)),
    GOLD_HEADERS,
  );
  // "Correct answer" may be a mark that the column "Answer" got, or the letter of a choice.
  const isLabel = (cell: unknown): boolean => flag.safeParse(cell).success || /^[a-e]$/i.test(String(cell));
  if (gold && plainHeader(answer ?? '') === 'answer' && !(await holdsOnly(gold, isLabel))) return gold;

  const mayBeTool = headers.includes('_task_hash') || headers.some(isSpanHeader);
  const isVerdicts = answer === 'answer' && mayBeTool && (await holdsOnly(answer, isVerdict));
  if (!answer || isVerdicts) return (await spanColumn(table)) ?? null;
  // NewsQA's `answers` lists each labeller's, beside what they agreed on.
  return (await spanColumn(table)) === 'consensus' ? 'consensus' : answer;
}

/** In a table of chunks, "start" and "end" say where each passage lies in its document. */
async function spansWholePassages(table: Table, { passage, start, end }: ColumnMapping): Promise<boolean> {
  if (!passage || !start || !end) return false;
  const rows = await firstRows(table);
  const wholes = rows.filter(
    ({ cells }) => Number(cells[end]) - Number(cells[start]) >= String(cells[passage]).length * WHOLE_PASSAGE,
  );
  return wholes.length * 2 > rows.length;
}

/** What else a run's table holds, which a column named just "score" or "start" may be about. */
export const rivalsOf = ({ answer, start }: ColumnMapping, runs: string[]): Rivals =>
  runs.length > 1 ? 'runs' : (answer ?? start) ? 'golds' : 'none';

export async function rowColumns(table: Table, options: FileOptions): Promise<RowColumns> {
  const { headers } = table;
  const { columns: chosen = {} } = options;
  const chosenRuns = options.runs?.map((name) => namedColumn(headers, name));
  const open = { ...table, headers: headers.filter((header) => !chosenRuns?.includes(header)) };
  const answer = chosen.answer === undefined ? await answerColumn(open, chosen) : chosen.answer;
  const mapping = mapColumns(open.headers, { ...chosen, answer });
  const found = isOwnExport(headers) ? [] : await findRunColumns(table, mapping);
  const runs = [...new Set(chosenRuns ?? found)];
  // Beside a model's answers and no golds, plain "start" and "end" are the model's.
  const mayBeOthers = !answer && chosen.start === undefined && !/answer|gold/i.test(mapping.start ?? '');
  if (mayBeOthers && (runs.length > 0 || (await spansWholePassages(table, mapping)))) {
    Object.assign(mapping, { start: null, end: null });
  }
  const named = Object.values(mapping);
  const free = headers.filter((header) => !named.includes(header) && !runs.includes(header));

  const stem = (header: string): string => plainHeader(header).replace(/\d+$/, '');
  // A model's answers are never golds, even when they are not to become a run.
  const further = free.filter(
    (header) =>
      mapping.answer &&
      !passesThroughList(mapping.answer) &&
      stem(header) === stem(mapping.answer) &&
      !found.includes(header),
  );
  const header = findColumn(free, [...UNANSWERABLE_HEADERS, ...ANSWERABLE_HEADERS]);
  const used = new Set([...named, ...further, ...EXTRA_COLUMNS, header, ...runs]);
  for (const run of runs.slice(0, MAX_RUN_COLUMNS))
    for (const name of Object.values(companionsOf(run, free, rivalsOf(mapping, runs)))) used.add(name);
  if (mapping.answer) {
    for (const name of [...BESIDE_ANSWERS, `${mapping.answer}.status`]) used.add(name);
  }
  return {
    mapping,
    further,
    flag: header ? { header, unanswerable: UNANSWERABLE_HEADERS.includes(plainHeader(header)) } : undefined,
    runs,
    used: headers.filter((header) => used.has(header)),
  };
}
