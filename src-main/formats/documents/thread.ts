/** Reads and cuts documents on a thread that can be ended: the libraries work in one go, for seconds. */
import { parentPort } from 'node:worker_threads';
import { toFailure, type Failure } from '../../contract/errors.ts';
import { countWhile } from '../../domain/bisect.ts';
import { cutPassages } from '../../domain/cut-passages.ts';
import type { Span } from '../../domain/types.ts';
import type { DocumentText, Section } from './section.ts';

export type Content = { kind: 'pdf' | 'word'; path: string } | { kind: 'text' | 'markdown' | 'html'; text: string };

export interface CutDocument {
  passages: { text: string; heading?: string; pages?: [first: number, last: number] }[];
  lack?: string;
}

export type Reply = CutDocument | { failure: Failure };

/** Control characters, soft hyphens, and byte-order marks left by joining files. */
const INVISIBLE = /[^\P{Cc}\t\n]|[\u00ad\ufeff]/gu;

async function read(content: Content): Promise<DocumentText> {
  if ('path' in content) {
    if (content.kind === 'pdf') return (await import('./pdf.ts')).readPdf(content.path);
    return { sections: await (await import('./word.ts')).readWord(content.path) };
  }
  const text = content.text.replace(/\r\n?|[\v\u0085\u2028]/g, '\n').replace(/[\f\u2029]/g, '\n\n');
  if (content.kind === 'text') return { sections: [{ text }] };
  if (content.kind === 'html') return { sections: (await import('./html.ts')).readHtml(text) };
  return { sections: (await import('./markdown.ts')).readMarkdown(text) };
}

function pagesOf({ pages }: Section, { start, end }: Span): [number, number] | undefined {
  if (!pages) return undefined;
  const pageAt = (offset: number): number =>
    pages[countWhile(pages.length, (i) => pages[i].start <= offset) - 1].number;
  return [pageAt(start), pageAt(end - 1)];
}

async function cut(content: Content, length: number): Promise<CutDocument> {
  const { sections, lack } = await read(content);
  const passages = sections.flatMap((section) =>
    cutPassages(section.text, length).map((span) => ({
      text: section.text.slice(span.start, span.end).replace(INVISIBLE, '').toWellFormed(),
      heading: section.heading,
      pages: pagesOf(section, span),
    })),
  );
  return { passages: passages.filter(({ text }) => /[\p{L}\p{N}]/u.test(text)), lack };
}

parentPort!.on('message', ({ content, length }: { content: Content; length: number }) => {
  void cut(content, length)
    .catch((error: unknown) => ({ failure: toFailure(error) }))
    .then((reply: Reply) => parentPort!.postMessage(reply));
});
