/** A list or an object that a table's cell spells as text. */
import { LIMITS } from '../limits.ts';

const STRUCTURED = /^\s*(\{\s*['"][\w:]+['"]\s*:|\[\s*(\{|['"]|np\.str_\(|[[(]\s*[\d{['"\]]|\]\s*$))/;
const PYTHON_TOKEN =
  /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|,\s*dtype=[^)]*\)|(?:array|np\.\w+)?\(|\)|None|True|False|(?<=['"}\]\d])\s+(?=['"{[\d-])/gs;
const PYTHON_ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|U[\da-f]{8}|.)/gs;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const CONSTANTS: Record<string, string> = { None: 'null', True: 'true', False: 'false' };

/** A data frame saves a list or a dictionary as Python prints it, and NumPy prints no commas. */
function pythonToJson(cell: string): string {
  /** What each open bracket ends as: a tuple becomes a list, and a call just its argument. */
  const closers: string[] = [];
  return cell.replace(PYTHON_TOKEN, (token, single?: string, double?: string) => {
    const text = (single ?? double)?.replace(PYTHON_ESCAPE, (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
    );
    if (text !== undefined) return JSON.stringify(text);
    if (token.endsWith(')')) return closers.pop() ?? token;
    if (!token.endsWith('(')) return CONSTANTS[token] ?? ',';
    closers.push(token === '(' ? ']' : '');
    return token === '(' ? '[' : '';
  });
}

const isTooDeep = (value: unknown, levels = LIMITS.nesting): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((item) => isTooDeep(item, levels - 1)));

/** The list or object that a cell spells in JSON or Python; else the cell itself. */
export function parseCell(cell: string): unknown {
  if (!STRUCTURED.test(cell)) return cell;
  for (const spell of [String, pythonToJson]) {
    try {
      const value: unknown = JSON.parse(spell(cell));
      return isTooDeep(value) ? cell : value;
    } catch {
      // Not in this spelling.
    }
  }
  return cell;
}

export const unpacked = (cell: unknown): unknown => (typeof cell === 'string' ? parseCell(cell) : cell);
