import MarkdownIt from 'markdown-it';
import { readHtml } from './html.ts';
import type { Section } from './section.ts';

/** The settings that site generators put at the top, which are no part of the text. */
const FRONT_MATTER = /^\s*(?:---|\+\+\+)[ \t]*\n[\w-]+ ?[:=][^]*?\n(?:---|\+\+\+|\.\.\.)[ \t]*\n/;

/** Within a paragraph, any other tag is text, as in "List<String>". An unclosed <title> would swallow the rest. */
const TAGS =
  'a abbr b br code del details div em font i img ins kbd li mark ol p rp rt ruby s small span strong sub summary sup u ul wbr';
const MARKUP = new RegExp(`^<(!--|/?(${TAGS.replaceAll(' ', '|')})[\\s/>])`, 'i');

const parser = new MarkdownIt({ html: true });
parser.renderer.rules.html_inline = (tokens, index) => {
  const { content } = tokens[index];
  return MARKUP.test(content) ? content : parser.utils.escapeHtml(content);
};

export const readMarkdown = (markdown: string): Section[] =>
  readHtml(parser.render(markdown.replace(FRONT_MATTER, '')));
