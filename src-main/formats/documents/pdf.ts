/** The text of a PDF, page by page. Nothing is drawn, run or fetched. */
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { getDocument, Util, VerbosityLevel, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { UserError } from '../../contract/errors.ts';
import { bytes, count, firstOf, plural } from '../../present/wording.ts';
import { DOCUMENT_LIMITS } from './limits.ts';
import { sectionsOf, withoutRunningHeads, type Line, type Page } from './pdf-layout.ts';
import { pastLimit, raised, unreadable, type DocumentText } from './section.ts';

const PAGES_NAMED = 10;
const RUN_OCR = 'Run it through text recognition (OCR) first';
/** Beyond this share of characters that stand for no letter, the text is of no use. */
const MOST_UNMAPPED = 0.3;
/** In font sizes: how far above its line a superscript stands, at least. */
const RAISED = 0.2;

/** The library's own tables of characters and fonts, which Chinese, Japanese and Korean files need. */
class PackagedData {
  fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    const folder = kind === 'cMapUrl' ? 'cmaps' : 'standard_fonts';
    const file = new URL(import.meta.resolve(`pdfjs-dist/${folder}/${basename(filename)}`));
    return readFile(file).then((data) => new Uint8Array(data));
  }
}

async function readPage(page: PDFPageProxy): Promise<Page> {
  const viewport = page.getViewport({ scale: 1 });
  const lines: Line[] = [];
  let hasEnded = true;
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item)) continue;
    const [, , skew, scale, x, y] = Util.transform(viewport.transform, item.transform) as number[];
    const size = Math.hypot(skew, scale);
    const line = lines.at(-1);
    if (!item.str.trim()) {
      if (line) line.text += item.str;
    } else if (!line || hasEnded || Math.abs(y - line.y) > Math.max(size, line.size)) {
      lines.push({ text: item.str, y, left: x, width: item.width, size });
      hasEnded = false;
    } else {
      const left = Math.min(line.left, x);
      const width = Math.max(line.left + line.width, x + item.width) - left;
      const isRaised = size < line.size && line.y - y > RAISED * line.size;
      const text = line.text + (isRaised ? raised(item.str) : item.str);
      // A raised mark at the start of a line says nothing of the line's place.
      Object.assign(line, { text, left, width }, size > line.size && { size, y });
    }
    hasEnded ||= item.hasEOL;
  }
  page.cleanup();
  for (const line of lines) line.text = line.text.trim();
  return { number: page.pageNumber, height: viewport.height, lines };
}

async function readPages(path: string): Promise<Page[]> {
  const task = getDocument({
    data: new Uint8Array(await readFile(path)),
    BinaryDataFactory: PackagedData,
    useWorkerFetch: false,
    useWasm: false,
    verbosity: VerbosityLevel.ERRORS,
  });
  try {
    const pdf = await task.promise;
    if (pdf.numPages > DOCUMENT_LIMITS.pages) throw pastLimit(`${count(DOCUMENT_LIMITS.pages)} pages`);
    const pages: Page[] = [];
    let characters = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await readPage(await pdf.getPage(number));
      for (const { text } of page.lines) characters += text.length;
      if (characters > DOCUMENT_LIMITS.textBytes) throw pastLimit(`${bytes(DOCUMENT_LIMITS.textBytes)} of text`);
      pages.push(page);
    }
    return pages;
  } catch (error) {
    if (error instanceof UserError) throw error;
    if ((error as Error).name === 'PasswordException') throw unreadable('needs a password. Save a copy without one');
    throw unreadable('cannot be read as a PDF: it is cut short or damaged');
  } finally {
    await task.destroy();
  }
}

export async function readPdf(path: string): Promise<DocumentText> {
  const all = await readPages(path);
  const pages = withoutRunningHeads(all);
  const empty = pages.filter(({ lines }) => !lines.some(({ text }) => /\p{L}/u.test(text))).map(({ number }) => number);
  const sections = sectionsOf(pages);
  const text = sections.map((section) => section.text).join('');
  if (text.replace(/[^\p{Co}\p{Cc}\uFFFD]|\n/gu, '').length > MOST_UNMAPPED * text.length) {
    throw unreadable(`has fonts that do not say which letters they draw, so its text cannot be read. ${RUN_OCR}`);
  }
  if (empty.length === pages.length) {
    throw unreadable(`is a scanned PDF: its pages are pictures, and hold no text. ${RUN_OCR}`);
  }
  if (empty.length === 0) return { sections };
  const named = firstOf(empty.map(String), PAGES_NAMED);
  return { sections, lack: `has no text on ${plural(empty.length, 'page')} (${named}), which may be scanned` };
}
