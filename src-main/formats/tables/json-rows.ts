import { jsonItems } from '../json-items.ts';
import { isObject } from '../json.ts';
import type { Source } from '../source.ts';
import type { Table } from './table.ts';

const ROWS_SEARCHED_FOR_KEYS = 100;

/** JSON objects as rows: one a line, or in a list. */
export async function openJsonRows(source: Source): Promise<Table> {
  const rows: Table['rows'] = async function* () {
    for await (const { value, where } of jsonItems(source)) {
      if (!isObject(value)) throw source.error('the record should be an object', where);
      yield { cells: value, where };
    }
  };
  const headers = new Set<string>();
  let searched = 0;
  for await (const { cells } of rows()) {
    for (const key of Object.keys(cells)) headers.add(key);
    if (++searched === ROWS_SEARCHED_FOR_KEYS) break;
  }
  return { headers: [...headers], typed: false, rows };
}
