/** An experiment's table as a spreadsheet, a Markdown table or a LaTeX table. */
import { extname } from 'node:path';
import { UserError } from '../contract/errors.ts';
import type { ResultFormat, Results } from '../contract/experiment-results.ts';
import { resultCells, resultNotes, showVerdict } from '../present/experiments.ts';
import { spreadsheetCsv, type CsvCell } from './tables/csv.ts';
import { writeFileAtomic, type Content, type ExportPath } from './write-file.ts';

const WRITERS: Record<ResultFormat, (results: Results) => Content> = { csv, md: markdown, tex: latex };

export async function writeResults(file: ExportPath, results: Results): Promise<void> {
  const format = extname(file).slice(1).toLowerCase();
  if (!Object.hasOwn(WRITERS, format)) throw new UserError('usage', `Name a .csv, .md or .tex file, not ${file}.`);
  await writeFileAtomic(file, WRITERS[format as ResultFormat](results));
}

/** Unrounded, one number to a cell. */
function csv({ settings, rows, baseline, sets, set }: Results): Content {
  const metrics = ['em', 'f1'] as const;
  const header = [
    ...['set-up', ...settings, 'set', 'seeds'],
    ...metrics.flatMap((metric) => ['', ' sd', ' delta', ' low', ' high', ' p'].map((part) => metric + part)),
    ...['baseline', 'verdict', 'seed noise measured', 'set picked checkpoint', 'steps', 'best step', 'seconds'],
  ];
  const cells = rows.map(({ gain, ...row }): CsvCell[] => [
    ...[row.name, ...row.values, sets[set], row.runIds.length],
    ...metrics.flatMap((metric) => {
      const { delta, low, high, p } = gain?.[metric] ?? {};
      return [row[metric]?.mean, row[metric]?.sd, delta, low, high, p];
    }),
    ...[baseline, gain && showVerdict(gain), gain?.seedsMeasured, row.picked, row.steps, row.bestStep, row.seconds],
  ]);
  return spreadsheetCsv(header, cells);
}

const isText = ({ settings }: Results, title: string, column: number): boolean =>
  column <= settings.length || title === 'Verdict';

function markdown(results: Results): string {
  const escape = (text: string): string => text.replace(/[\\`*_|<>&~$]|\](?=[([:])/g, '\\$&').replace(/\s+/g, ' ');
  const [header, ...rows] = resultCells(results).map((cells) => cells.map(escape));
  const rule = header.map((title, column) => (isText(results, title, column) ? '---' : '--:'));
  const lines = [header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  return `${lines.join('\n')}\n\n${resultNotes(results).map(escape).join(' ')}\n`;
}

const LATEX: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  '±': '$\\pm$',
  '−': '$-$',
  '–': '--',
  '†': '$^\\dagger$',
  Δ: '$\\Delta$',
};

function latex(results: Results): string {
  const escape = (text: string): string =>
    text
      .replace(/[\\~^<>|[\]*±−–†Δ&%$#_{}]/g, (character) => LATEX[character] ?? `\\${character}`)
      .replace(/"([^"]*)"/g, "``$1''")
      .replace(/\s+/g, ' ');
  const [header, ...rows] = resultCells(results);
  const line = (cells: string[]): string => `    ${cells.map(escape).join(' & ')} \\\\`;
  return [
    '% Needs \\usepackage{booktabs}',
    '\\begin{table}',
    '  \\centering\\small',
    `  \\begin{tabular}{${header.map((title, column) => (isText(results, title, column) ? 'l' : 'r')).join('')}}`,
    ...['    \\toprule', line(header), '    \\midrule', ...rows.map(line), '    \\bottomrule'],
    '  \\end{tabular}',
    `  \\caption{${escape(`${results.name}. ${resultNotes(results).join(' ')}`)}}`,
    '\\end{table}\n',
  ].join('\n');
}
