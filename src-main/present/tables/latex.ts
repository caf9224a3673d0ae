import type { Table } from '../../contract/table.ts';
import { isNumeric, withAside } from '../table-layout.ts';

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

const escape = (text: string): string =>
  text
    .replace(/[\\~^<>|[\]*±−–†Δ&%$#_{}]/g, (character) => LATEX[character] ?? `\\${character}`)
    .replace(/"([^"]*)"/g, "``$1''")
    .replace(/\s+/g, ' ');

export function tableLatex(table: Table, caption: string): string {
  const header = table.columns.map(({ label }) => label);
  const rows = table.rows.map((cells) => cells.map(withAside));
  const line = (cells: string[]): string => `    ${cells.map(escape).join(' & ')} \\\\`;
  return [
    '% Needs \\usepackage{booktabs}',
    '\\begin{table}',
    '  \\centering\\small',
    `  \\begin{tabular}{${header.map((_, column) => (isNumeric(table, column) ? 'r' : 'l')).join('')}}`,
    ...['    \\toprule', line(header), '    \\midrule', ...rows.map(line), '    \\bottomrule'],
    '  \\end{tabular}',
    `  \\caption{${escape(`${table.title}. ${caption}`)}}`,
    '\\end{table}\n',
  ].join('\n');
}
