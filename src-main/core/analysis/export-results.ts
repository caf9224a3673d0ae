import { extname } from 'node:path';
import { UserError } from '../../contract/errors.ts';
import type { ResultFormat, Results } from '../../contract/experiment-results.ts';
import { spreadsheetCsv } from '../../formats/tables/csv.ts';
import { writeFileAtomic, type Content, type ExportPath } from '../../formats/write-file.ts';
import { resultNotes, resultsGrid, resultsTable } from '../../present/experiments.ts';
import { tableLatex } from '../../present/tables/latex.ts';
import { tableMarkdown } from '../../present/tables/markdown.ts';

const WRITERS: Record<ResultFormat, (results: Results) => Content> = {
  csv(results) {
    const [header, ...rows] = resultsGrid(results);
    return spreadsheetCsv(header.map(String), rows);
  },
  md: (results) => tableMarkdown(resultsTable(results), resultNotes(results).join(' ')),
  tex: (results) => tableLatex(resultsTable(results), resultNotes(results).join(' ')),
};

export async function writeResults(file: ExportPath, results: Results): Promise<void> {
  const format = extname(file).slice(1).toLowerCase();
  if (!Object.hasOwn(WRITERS, format)) throw new UserError('usage', `Name a .csv, .md or .tex file, not ${file}.`);
  await writeFileAtomic(file, WRITERS[format as ResultFormat](results));
}
