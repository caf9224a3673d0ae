import JSZip from 'jszip';

const OFFICE = 'http://schemas.openxmlformats.org';
const RELATIONS = `${OFFICE}/officeDocument/2006/relationships`;

const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const part = (root, xml) =>
  `<?xml version="1.0"?><${root} xmlns="${OFFICE}/spreadsheetml/2006/main" xmlns:r="${RELATIONS}">${xml}</${root}>`;
const relations = (targets) =>
  `<Relationships xmlns="${OFFICE}/package/2006/relationships">${targets
    .map(([type, target], i) => `<Relationship Id="R${i}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;

/**
 * A workbook, spelled out by hand so that no library's habits are in it. A cell is a text, a number, null,
 * `{ value, format }` with a format's code or built-in id, or `{ type, xml }`. `after` follows each sheet's rows,
 * and `change` may rewrite each part.
 */
export function workbook(sheets, { after = '', change = (xml, _path) => xml } = {}) {
  const formats = [];
  const cell = (given, address) => {
    if (given === null) return '';
    if (typeof given === 'string') return cell({ type: 'inlineStr', xml: `<is><t>${escape(given)}</t></is>` }, address);
    if (typeof given === 'number') return cell({ value: given }, address);
    const { value, format, type = 'n', xml = `<v>${value}</v>` } = given;
    return `<c r="${address}" t="${type}" s="${format === undefined ? 0 : formats.push(format)}">${xml}</c>`;
  };
  const row = (cells, i) =>
    `<row r="${i + 1}">${cells.map((given, j) => cell(given, `${'ABCDEFGH'[j]}${i + 1}`)).join('')}</row>`;
  const names = Object.keys(sheets);
  const parts = Object.fromEntries(
    names.map((name) => [
      `xl/worksheets/${name}.xml`,
      part('worksheet', `<sheetData>${sheets[name].map(row).join('')}</sheetData>${after}`),
    ]),
  );
  const ids = formats.map((format, i) => (typeof format === 'number' ? format : 164 + i));
  const codes = formats.map((format, i) =>
    ids[i] < 164 ? '' : `<numFmt numFmtId="${ids[i]}" formatCode="${escape(format)}"/>`,
  );
  const styles = [0, ...ids].map((id) => `<xf numFmtId="${id}"/>`);
  const listed = names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="R${i}"/>`);
  Object.assign(parts, {
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/_rels/workbook.xml.rels': relations([
      ...names.map((name) => ['worksheet', `/xl/worksheets/${name}.xml`]),
      ['styles', 'styles.xml'],
    ]),
    'xl/workbook.xml': part('workbook', `<sheets>${listed.join('')}</sheets>`),
    'xl/styles.xml': part('styleSheet', `<numFmts>${codes.join('')}</numFmts><cellXfs>${styles.join('')}</cellXfs>`),
  });
  const zip = new JSZip();
  for (const [path, xml] of Object.entries(parts)) zip.file(path, change(xml, path));
  return zip.generateAsync({ type: 'uint8array', compression: 'DEFLATE' });
}
