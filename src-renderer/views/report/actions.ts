import { OPTION_NAMES, type ReportOptions, type SectionName } from '../../../src-main/contract/report.ts';
import type { Link } from '../../../src-main/contract/table.ts';
import { call, runJob } from '../../api/index.ts';
import { route } from '../../state/route.svelte.ts';
import { selection } from '../../state/selection.svelte.ts';
import { toasts } from '../../state/toasts.svelte.ts';

/** They live in the route, for back, forward and restart. */
export function reportOptions(defaults: Partial<ReportOptions> = {}): Partial<ReportOptions> {
  return Object.fromEntries(OPTION_NAMES.map((name) => [name, route.params[name] ?? defaults[name]]));
}

export function follow({ terms, focus }: Link): void {
  selection.narrow('compare', ...terms);
  if (!focus) return;
  selection.change({ runIds: focus.runIds }, 'replace');
  route.replace({ order: focus.order, question: null });
}

/** Exports the whole report, or only one table of a section. */
export async function exportReport(
  format: 'html' | 'csv',
  only?: { section: SectionName; table: string },
): Promise<void> {
  const what = only?.table ?? (format === 'html' ? 'report' : 'tables');
  const file = await call('desktop.pickSavePath', {
    title: `Export ${what}`,
    name: `${`${selection.dataset!.name}-${what}`.toLowerCase().replace(/[^\p{L}\p{N}_.]+/gu, '-')}.${format}`,
    filters: [{ name: format.toUpperCase(), extensions: [format] }],
  });
  if (!file) return;
  const part = only && { sections: [only.section], table: only.table };
  await runJob('report.export', { selection: selection.current!, options: reportOptions(), file, format, ...part });
  toasts.saved(file);
}
