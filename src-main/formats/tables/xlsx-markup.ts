/** Rewrites a workbook's XML, which each library spells its own way, as Excel spells it: exceljs reads no other. */

const MAIN_PREFIX = /xmlns:(\w+)=["']http:\/\/schemas\.openxmlformats\.org\/spreadsheetml\/2006\/main["']/;
const ROW_OR_CELL = /<(row|c)(?=[\s/>])([^<>]*)>/g;
const FORMULA = String.raw`<f\b[^<>]*(?:/>|(?<!/)>[^<]*</f>)\s*`;
const TEXT_RESULT = new RegExp(
  String.raw`(\st=)["']str["']([^<>]*>)\s*(?:${FORMULA})?<v\b[^<>]*(?:/>|(?<!/)>([^<]*)</v>)`,
  'g',
);
const CALCULATED_FORMULA = new RegExp(`${FORMULA}(?=<v>[^<])`, 'g');
const INLINE_TEXT = /<is>\s*(<t\b[^<>]*>[^<]*<\/t>)/g;

export const columnNumber = (letters: string): number =>
  [...letters].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);

const columnLetters = (column: number): string =>
  column > 0 ? columnLetters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : '';

export function withoutPrefix(xml: string): string {
  const [, prefix] = MAIN_PREFIX.exec(xml) ?? [];
  return prefix ? xml.replace(new RegExp(`(</?)${prefix}:`, 'g'), '$1') : xml;
}

/** A row or a cell without an address follows the one before it. */
function withAddresses(sheet: string): string {
  let row = 0;
  let column = 0;
  return sheet.replace(ROW_OR_CELL, (tag, name: string, attributes: string) => {
    const [, letters, digits] = /\sr=["']([A-Z]*)(\d+)/.exec(attributes) ?? [];
    if (name === 'row') {
      row = digits ? Number(digits) : row + 1;
      column = 0;
    } else column = letters ? columnNumber(letters) : column + 1;
    return digits ? tag : `<${name} r="${columnLetters(column)}${row}"${attributes}>`;
  });
}

/**
 * A formula gives way to its saved result, since exceljs loses 0, FALSE and "": those that remain were never
 * calculated. A text becomes a run of rich text, the one kind in a sheet where exceljs undoes `_x000D_`.
 */
export function plainSheet(sheet: string): string {
  return withAddresses(sheet)
    .replace(TEXT_RESULT, '$1"inlineStr"$2<is><t>$3</t></is>')
    .replace(CALCULATED_FORMULA, '')
    .replace(INLINE_TEXT, '<is><r>$1</r>');
}
