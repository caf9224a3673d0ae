import MarkdownIt from 'markdown-it';
import { readHtml } from './html.ts';
import type { Section } from './section.ts';

/** The settings that site generators put at the top, which are no part of the text. */
const FRONT_MATTER = /^\s*---[ \t]*\n[\w-]+:[^]*?\n(?:---|\.\.\.)[ \t]*\n/;

export const readMarkdown = (markdown: string): Section[] =>
  readHtml(new MarkdownIt({ html: true }).render(markdown.replace(FRONT_MATTER, '')));
