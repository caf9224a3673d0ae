import type { ChartConfiguration, ChartOptions } from 'chart.js';
import { colour, seriesToken } from '../../state/theme.svelte.ts';

export interface Curve {
  label: string;
  /** Picks its colour and its dashes. */
  series: number;
  points: { x: number; y: number }[];
}

const DASHES = [[], [6, 3], [2, 2]];
const MOST_DOTS = 30;

export function curveChart(
  curves: Curve[],
  legend: boolean,
  scales: ChartOptions<'line'>['scales'] = {},
): ChartConfiguration<'line'> {
  const datasets = curves.map(({ label, series, points }) => ({
    label,
    data: points,
    borderColor: colour(seriesToken(series)),
    backgroundColor: colour(seriesToken(series)),
    borderDash: DASHES[series % DASHES.length],
    borderWidth: 1.5,
    pointRadius: points.length > MOST_DOTS ? 0 : 2,
  }));
  return {
    type: 'line',
    data: { datasets },
    options: {
      interaction: { mode: 'nearest', intersect: false },
      plugins: {
        legend: {
          display: legend,
          position: 'bottom',
          align: 'start',
          labels: { boxWidth: 22, boxHeight: 0, padding: 6 },
        },
      },
      scales: { x: { type: 'linear', title: { display: true, text: 'Step' }, ticks: { precision: 0 } }, ...scales },
    },
  };
}
