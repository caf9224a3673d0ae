import { basename } from 'node:path';
import { UserError } from '../../contract/errors.ts';
import type { reportCalls, reportJobs } from '../../contract/report.ts';
import { writeFileAtomic } from '../../formats/write-file.ts';
import { exportTarget } from '../datasets/sources.ts';
import type { Handlers, Runners } from '../define.ts';
import { buildSection, buildSections } from './build.ts';
import { comparisonOf } from './comparison.ts';
import { documentOf } from './document.ts';
import { openSubject } from './subject.ts';

export const reportHandlers: Handlers<typeof reportCalls> = {
  'report.section': (workspace, { selection, section, options }) =>
    buildSection(openSubject(workspace, selection), section, options),
  'report.sections': (workspace, { selection, sections, options }) =>
    buildSections(openSubject(workspace, selection), sections, options),
  'report.comparison': (workspace, { selection }) => comparisonOf(openSubject(workspace, selection)),
};

export const reportRunners: Runners<typeof reportJobs> = {
  'report.export': {
    heavy: false,
    title(workspace, { selection, file }) {
      openSubject(workspace, selection);
      return `Export the report to ${basename(file)}`;
    },
    async run(workspace, { selection, options, file, format, sections: names, table }, job) {
      const subject = openSubject(workspace, selection);
      const sections = await buildSections(subject, names, options, job);
      if (format === 'html') {
        const { reportHtml } = await import('../../formats/report/html.ts');
        await writeFileAtomic(
          exportTarget(workspace, file),
          reportHtml(documentOf(workspace, subject, sections)),
          job.signal,
        );
      } else {
        const { reportCsv } = await import('../../formats/report/csv.ts');
        const tables = sections.flatMap((section) => section.tables).filter(({ title }) => title === (table ?? title));
        if (tables.length === 0) throw new UserError('refused', 'The report has no table to export for this slice.');
        await writeFileAtomic(exportTarget(workspace, file), reportCsv(tables), job.signal);
      }
      return { file };
    },
  },
};
