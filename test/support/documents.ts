import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import JSZip from 'jszip';
import { tempFolder } from './workspace.ts';

/** A page is a list of lines, each `[y from the top, text]`, on a page of 800 points. An empty page holds a picture. */
export function pdf(...pages) {
  const picture = 'q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q';
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, i) => `${4 + 2 * i} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>',
    ...pages.flatMap((lines, i) => {
      const drawn = lines.map(([y, text]) => `BT /F 10 Tf 50 ${800 - y} Td (${text}) Tj ET`).join('\n') || picture;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * i} 0 R >>`,
        `<< /Length ${drawn.length} >>\nstream\n${drawn}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [i, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
}

/** A paragraph that begins with "# " is a heading. */
export function docx(...paragraphs) {
  const body = paragraphs.map((text) => {
    const style = text.startsWith('# ') ? '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' : '';
    return `<w:p>${style}<w:r><w:t>${text.replace(/^# /, '')}</w:t></w:r></w:p>`;
  });
  const xml = `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body.join('')}</w:body></w:document>`;
  const options = { type: 'nodebuffer', compression: 'DEFLATE', compressionOptions: { level: 1 } } as const;
  return new JSZip().file('word/document.xml', xml).generateAsync(options);
}

/** Writes files by their paths, and gives the folder. */
export function folderOf(files, name = 'papers') {
  const folder = join(tempFolder(), name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export const importFiles = (core, files, options = {}) =>
  core.run('documents.import', { paths: [folderOf(files)], name: 'papers', ...options });

/** As `[source, text]`. */
export const passagesOf = async (core, { id }) =>
  (await core.call('passages.list', { datasetId: id })).rows.map(({ source, text }) => [source, text]);
