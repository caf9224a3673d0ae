/** The text of a web page, by its headings. Markdown and Word come here too, as HTML. */
import { Parser } from 'htmlparser2';
import { count } from '../../present/wording.ts';
import { DOCUMENT_LIMITS } from './limits.ts';
import { pastLimit, raised, type Section } from './section.ts';

const names = (list: string): Set<string> => new Set(list.split(' '));

const NOT_PROSE = names('script style template noscript title nav svg iframe object select rt rp');
const BLOCKS = names(
  'p div section article main aside header footer blockquote pre hr table caption ul ol dl figure figcaption address details summary form fieldset center',
);
const ITEMS = names('li dt dd');
const HEADINGS = names('h1 h2 h3 h4 h5 h6');
/** The weakest first. */
const GAPS = ['', ' ', '\n', '\n\n'];
const BETWEEN_CELLS = ' | ';

const isHidden = (
  name: string,
  { hidden, style = '', role, href = '', 'aria-expanded': folds }: Partial<Record<string, string>>,
): boolean =>
  NOT_PROSE.has(name) ||
  // A button that folds a section is its heading.
  (name === 'button' && folds === undefined) ||
  (hidden !== undefined && hidden !== 'until-found') ||
  role === 'navigation' ||
  /display\s*:\s*none/i.test(style) ||
  // The arrow that leads back from a Word file's note.
  /^#(foot|end)note-ref-/.test(href);

class SectionWriter {
  readonly sections: Section[] = [{ text: '' }];
  /** Counts the pieces of text so far. */
  written = 0;
  #gap = '';
  #isGapFixed = false;
  #inHeading = false;
  #hasBody = false;

  /** Asks for at least this gap before the next text. */
  part(gap: string): void {
    if (!this.#isGapFixed && GAPS.indexOf(gap) > GAPS.indexOf(this.#gap)) this.#gap = gap;
  }

  /** Exactly this gap, whatever paragraphs lie around the next text: a cell or an item often holds one. */
  fixGap(gap: string): void {
    this.#gap = gap;
    this.#isGapFixed = true;
  }

  /** A heading that has no text under it stays with the next. */
  openHeading(): void {
    if (this.#hasBody) this.sections.push({ text: '' });
    this.sections.at(-1)!.heading = '';
    this.#hasBody = false;
    this.#inHeading = true;
    this.fixGap('\n\n');
  }

  closeHeading(): void {
    this.#inHeading = false;
    this.fixGap('\n\n');
  }

  write(text: string): void {
    const section = this.sections.at(-1)!;
    section.text += section.text ? this.#gap + text : text;
    if (this.#inHeading) section.heading += section.heading && this.#gap ? ` ${text}` : text;
    else this.#hasBody = true;
    this.#gap = '';
    this.#isGapFixed = false;
    this.written++;
  }
}

export function readHtml(html: string): Section[] {
  const writer = new SectionWriter();
  const writtenBefore = { table: 0, row: 0 };
  let depth = 0;
  let hiddenFrom = Infinity;
  let preformatted = 0;
  let superscript = 0;

  function open(name: string): void {
    if (name === 'pre') preformatted++;
    if (name === 'sup') superscript++;
    if (name === 'table') writtenBefore.table = writer.written;
    if (name === 'table' || name === 'tr') writtenBefore.row = writer.written;
    if (HEADINGS.has(name)) writer.openHeading();
    else if (BLOCKS.has(name)) writer.part('\n\n');
    else if (ITEMS.has(name)) writer.fixGap('\n');
    else if (name === 'br') writer.part('\n');
    else if (name !== 'td' && name !== 'th') return;
    else if (writer.written > writtenBefore.row) writer.fixGap(BETWEEN_CELLS);
    else if (writer.written > writtenBefore.table) writer.fixGap('\n');
  }

  function close(name: string): void {
    if (name === 'pre') preformatted--;
    if (name === 'sup') superscript--;
    if (HEADINGS.has(name)) writer.closeHeading();
    else if (name === 'table') writer.fixGap('\n\n');
    else if (BLOCKS.has(name)) writer.part('\n\n');
  }

  function write(text: string): void {
    if (preformatted > 0) return writer.write(text);
    const spaced = text.replace(/[ \t\n\f\r]+/g, ' ');
    const words = spaced.replace(/^ | $/g, '');
    if (spaced.startsWith(' ')) writer.part(' ');
    if (words) writer.write(words);
    if (spaced.endsWith(' ')) writer.part(' ');
  }

  new Parser(
    {
      onopentag(name, attributes) {
        if (++depth > DOCUMENT_LIMITS.nesting) {
          throw pastLimit(`${count(DOCUMENT_LIMITS.nesting)} elements within each other`);
        }
        if (depth < hiddenFrom && isHidden(name, attributes)) hiddenFrom = depth;
        if (depth < hiddenFrom) open(name);
      },
      onclosetag(name) {
        if (depth < hiddenFrom) close(name);
        if (depth-- === hiddenFrom) hiddenFrom = Infinity;
      },
      ontext(text) {
        if (depth < hiddenFrom) write(superscript > 0 ? raised(text) : text);
      },
    },
    { recognizeSelfClosing: true },
  ).end(html);
  return writer.sections;
}
