import type { ChartConfiguration, ChartDataset } from 'chart.js';
import type { LearningCurve } from '../../../src-main/contract/curve.ts';
import { colour } from '../../state/theme.svelte.ts';
import { curveChart } from './charts.ts';

/** The mean F1 at each size, between the ends of its interval. */
export function learningChart({ points }: LearningCurve): ChartConfiguration<'line'> {
  const along = (part: 'value' | 'low' | 'high'): { x: number; y: number }[] =>
    points.map(({ labels, f1 }) => ({ x: labels, y: f1[part] ?? f1.value }));
  const chart = curveChart([{ label: 'F1', series: 0, points: along('value') }], false, {
    x: { type: 'linear', max: points.at(-1)!.labels, title: { display: true, text: 'Labels trained on' } },
    y: { title: { display: true, text: 'F1, with its 95% interval' } },
  });
  const end = (label: string, part: 'low' | 'high'): ChartDataset<'line'> => ({
    label,
    data: along(part),
    borderWidth: 0,
    pointRadius: 0,
    backgroundColor: colour('--border'),
    fill: part === 'high' && '-1',
  });
  chart.data.datasets.push(end('Low end', 'low'), end('High end', 'high'));
  return chart;
}
