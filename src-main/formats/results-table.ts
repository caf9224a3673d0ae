/** An experiment's table as a spreadsheet, a Markdown table or a LaTeX table. */
import { extname } from 'node:path';
import { UserError } from '../contract/errors.ts';
import type { ResultFormat, Results } from '../contract/experiment-results.ts';
import { resultNotes, resultsGrid, resultsTable } from '../present/experiments.ts';
import { tableLatex } from '../present/tables/latex.ts';
import { tableMarkdown } from '../present/tables/markdown.ts';
import { spreadsheetCsv } from './tables/csv.ts';
import { writeFileAtomic, type Content, type ExportPath } from './write-file.ts';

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
