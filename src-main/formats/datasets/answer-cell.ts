/** The many ways in which one cell or field holds a question's answers. */
import { isObject } from '../json.ts';

export interface CellAnswer {
  text: unknown;
  answer_start?: unknown;
  /** Of a span that Label Studio marked, which may lack its text. */
  end?: unknown;
}

const STRUCTURED = /^\s*(\{\s*['"](text|answer_start|answer_end)['"]\s*:|\[\s*(\{|['"]|np\.str_\(|\]\s*$))/;
const PYTHON_TOKEN =
  /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|,\s*dtype=[^)]*\)|(?:array|np\.\w+)\(|\)|None|(?<=['"}\]\d])\s+(?=['"{[\d-])/gs;
const PYTHON_ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|U[\da-f]{8}|.)/gs;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** A data frame saves a list or a dictionary as Python prints it, and NumPy prints no commas. */
function pythonToJson(cell: string): string {
  return cell.replace(PYTHON_TOKEN, (token, single?: string, double?: string) => {
    const text = (single ?? double)?.replace(PYTHON_ESCAPE, (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
    );
    if (text !== undefined) return JSON.stringify(text);
    return token === 'None' ? 'null' : token.trim() === '' ? ',' : '';
  });
}

/** The list or object that a cell spells in JSON or Python; else the cell itself. */
export function parseCell(cell: string): unknown {
  if (!STRUCTURED.test(cell)) return cell;
  for (const spell of [String, pythonToJson]) {
    try {
      return JSON.parse(spell(cell));
    } catch {
      // Not in this spelling.
    }
  }
  return cell;
}

/** Takes a text, a list of texts, `{text: [], answer_start: []}` or a list of `{text, answer_start}`. */
export function answerCell(value: unknown, start?: unknown): CellAnswer[] {
  if (value == null) return [];
  if (isObject(value) && 'labels' in value && 'end' in value)
    return [{ text: value.text ?? '', answer_start: value.start, end: value.end }];
  if (isObject(value))
    return 'text' in value ? answerCell(value.text, value.answer_start ?? value.start) : [{ text: value }];
  const starts: unknown[] = Array.isArray(start) ? start : [start];
  if (!Array.isArray(value)) return [{ text: value, answer_start: starts[0] }];
  return value.flatMap((item, i) => (Array.isArray(item) ? [{ text: item }] : answerCell(item, starts[i])));
}

/** The cell beside the answers: one start, a list of starts, or SubjQA's `(start, end)`. */
export function parsePlaces(cell: unknown): { starts: unknown; end?: number } {
  if (typeof cell !== 'string') return { starts: cell };
  const pair = /^\s*\(\s*(\d+)\s*,\s*(\d+)\s*\)\s*$/.exec(cell);
  if (pair) return { starts: pair[1], end: Number(pair[2]) };
  return { starts: /^\s*\[[-\d\s,]*\]\s*$/.test(cell) ? cell.match(/-?\d+/g) : cell };
}
