import type { ChartConfiguration, ChartDataset, Plugin } from 'chart.js';
import type { Cell, Table, TableChart } from '../../../src-main/contract/table.ts';
import { seriesOf, withAside } from '../../../src-main/present/table-layout.ts';
import { clip } from '../../../src-main/present/wording.ts';
import { colour, seriesLetter, seriesToken } from '../../state/theme.svelte.ts';

type Form = 'bar' | 'line';
/** A chart keeps the plugins that it was made with, so each series carries its own cells. */
type Series = ChartDataset<Form, (number | null)[]> & { cells?: Cell[] };

/** Colours repeat and some readers cannot tell them apart, so lines differ in their points too. */
const POINTS = ['circle', 'rect', 'triangle', 'rectRot'] as const;
const CAP = 3;
/** A group may be named by a whole sentence. */
const LABEL_LENGTH = 36;

const whiskers: Plugin<Form> = {
  id: 'whiskers',
  afterDatasetsDraw(chart) {
    const { ctx, scales } = chart;
    ctx.save();
    ctx.strokeStyle = colour('--text');
    ctx.beginPath();
    for (const { index, data } of chart.getSortedVisibleDatasetMetas()) {
      (chart.data.datasets[index] as Series).cells?.forEach(({ low, high }, row) => {
        if (low == null || high == null) return;
        const { x } = data[row];
        const ends = [low, high].map((end) => scales.y.getPixelForValue(end));
        ctx.moveTo(x, ends[0]);
        ctx.lineTo(x, ends[1]);
        for (const y of ends) {
          ctx.moveTo(x - CAP, y);
          ctx.lineTo(x + CAP, y);
        }
      });
    }
    ctx.stroke();
    ctx.restore();
  },
};

export function chartOf(
  table: Table,
  { form, measure, most, guide }: TableChart,
): ChartConfiguration<Form, (number | null)[]> {
  const datasets = seriesOf(table).map(({ label, run, cells }): Series => ({
    label: `${seriesLetter(run)}  ${label}`,
    data: cells.map(({ value }) => value ?? null),
    cells,
    borderColor: colour(seriesToken(run)),
    backgroundColor: colour(seriesToken(run), form === 'bars' ? 0.8 : 1),
    ...(form === 'lines' && {
      borderWidth: 1.5,
      pointRadius: 3.5,
      pointStyle: POINTS[run % POINTS.length],
      spanGaps: true,
      clip: 6,
    }),
  }));
  if (guide) {
    const dashed = {
      borderColor: colour('--text-muted'),
      borderDash: [5, 4],
      borderWidth: 1,
      pointRadius: 0,
      pointStyle: 'line',
      pointHitRadius: 0,
    };
    datasets.push({ label: guide.label, data: guide.values, backgroundColor: 'transparent', ...dashed });
  }
  return {
    type: form === 'bars' ? 'bar' : 'line',
    data: { labels: table.rows.map(([{ text }]) => clip(text, LABEL_LENGTH)), datasets },
    plugins: [whiskers],
    options: {
      // A bar of one question is too low to aim at, so the whole strip above it counts.
      interaction: { mode: 'nearest', axis: form === 'bars' ? 'x' : 'xy', intersect: false },
      scales: {
        x: { title: { display: true, text: table.columns[0].label }, grid: { display: false } },
        y: { title: { display: true, text: measure }, min: 0, max: most, ticks: { precision: 0 } },
      },
      plugins: {
        legend: { align: 'start', labels: { usePointStyle: form === 'lines', boxHeight: form === 'lines' ? 7 : 10 } },
        tooltip: {
          callbacks: {
            label({ dataset, dataIndex, formattedValue }) {
              const cell = (dataset as Series).cells?.[dataIndex];
              return `${dataset.label}: ${cell ? withAside(cell) : formattedValue}`;
            },
          },
        },
      },
    },
  };
}
