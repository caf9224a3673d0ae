/** Reads a dataset's file, once its layout is known, and decides what its blank answers are. */
import type { NotedPassage } from '../../contract/datasets.ts';
import type { BlankCounts, BlankState, ColumnMapping, DatasetFormat, FileOptions } from '../../contract/formats.ts';
import type { Source } from '../source.ts';
import type { Table } from '../tables/table.ts';
import { hasAnswer, type FileFacts, type GivenPassage, type GivenQuestion } from './given.ts';
import { readMarkers } from './markers.ts';
import { metaBudget } from './meta-budget.ts';
import type { RowColumns } from './row-columns.ts';
import { readRows } from './rows.ts';
import { settleQuestions } from './settle.ts';

interface PassageLayout {
  layout: 'passages';
  format: DatasetFormat;
  read(source: Source, facts: FileFacts): AsyncIterable<GivenPassage>;
}

interface TableLayout {
  layout: 'table';
  format: DatasetFormat;
  table: Table;
}

export type DatasetLayout = PassageLayout | TableLayout;

export interface DatasetFile extends FileFacts {
  source: Source;
  format: DatasetFormat;
  /** Of a table. */
  columns?: ColumnMapping;
  unusedColumns: string[];
  /** What the blank answers became, as far as the file has been read. */
  blanks: BlankCounts;
  /** Passages whose file names no domain get this one. With `most`, the file ends after about that many questions. */
  passages(domain: string, most?: number): AsyncIterable<NotedPassage>;
}

const isEmptyList = (question: GivenQuestion): boolean =>
  Boolean(question.hasList) && !question.state && !hasAnswer(question);

export function readDataset(
  source: Source,
  found: PassageLayout | (TableLayout & { columns: RowColumns }),
  options: FileOptions,
): DatasetFile {
  const blanks = { unlabelled: 0, unanswerable: 0 };
  const file: DatasetFile = { source, format: found.format, unusedColumns: [], blanks, passages };
  let read: (facts: FileFacts) => AsyncIterable<GivenPassage>;
  if (found.layout === 'passages') read = (facts) => found.read(source, facts);
  else {
    const { table, columns } = found;
    file.columns = columns.mapping;
    file.unusedColumns = table.headers.filter((header) => !columns.used.includes(header));
    read = () => readRows(source, table, columns);
  }

  /**
   * An empty list means "no answer" in a file that has answers, unless it is SQuAD before 2.0, which knows no such
   * thing. This is a second reading, which nearly always ends at the first question.
   */
  async function emptyListState(most: number): Promise<BlankState> {
    const needsVersion = found.format === 'squad' || found.format === 'haystack';
    const facts: FileFacts = {};
    // The progress shown is that of the first reading.
    const { position } = source;
    let holdsAnswers = false;
    let seen = 0;
    for await (const { questions } of read(facts)) {
      holdsAnswers ||= questions.some(hasAnswer);
      seen += questions.length;
      if (seen >= most || (holdsAnswers && (!needsVersion || facts.scoring))) break;
    }
    source.position = position;
    return holdsAnswers && (!needsVersion || facts.scoring === 'squad2') ? 'unanswerable' : 'unlabelled';
  }

  async function* passages(domain: string, most = Infinity): AsyncGenerator<NotedPassage> {
    let emptyList: BlankState | undefined;
    const blankState = ({ hasList }: GivenQuestion): BlankState => {
      const state = options.blank ?? (hasList ? emptyList : undefined) ?? 'unlabelled';
      blanks[state]++;
      return state;
    };
    const facts: FileFacts = {};
    const countMetadata = metaBudget(source);
    let seen = 0;
    for await (const marked of read(facts)) {
      const given = readMarkers(marked);
      if (!options.blank && given.questions.some(isEmptyList)) emptyList ??= await emptyListState(most);
      file.scoring ??= given.questions.find(({ scoring }) => scoring && scoring !== 'squad1')?.scoring ?? undefined;
      const questions = settleQuestions(given, blankState);
      countMetadata(questions);
      yield {
        domain: given.domain || domain,
        title: given.title ?? '',
        text: given.text,
        questions,
        file: source.path,
      };
      seen += given.questions.length;
      if (seen >= most) break;
    }
    if (seen === 0) throw source.error('holds no question');
    file.scoring ??= facts.scoring;
  }
  return file;
}
