<!-- How many steps each batch size took to reach its best checkpoint. -->
<script lang="ts">
  import type { Results } from '../../../src-main/contract/experiment-results.ts';
  import Chart from '../../components/Chart.svelte';
  import { curveChart, type Curve } from './charts.ts';

  const { results }: { results: Results } = $props();

  /** One line for each group of rows that differ in their batch size alone. */
  const curves = $derived.by(() => {
    const trained = results.rows.filter(({ bestStep }) => bestStep !== null);
    const groups = Map.groupBy(trained, ({ values }) =>
      results.settings
        .flatMap((name, index) => (name.endsWith('batchSize') ? [] : `${name} ${values[index]}`))
        .join(', '),
    );
    return [...groups]
      .filter(([, rows]) => new Set(rows.map(({ batchSize }) => batchSize)).size > 1)
      .map(([label, rows], series): Curve => {
        const points = rows.map(({ batchSize, bestStep }) => ({ x: batchSize!, y: bestStep! }));
        return { label: label || 'Steps', series, points: points.sort((a, b) => a.x - b.x) };
      });
  });
  const sizes = $derived([...new Set(curves.flatMap(({ points }) => points.map(({ x }) => x)))].sort((a, b) => a - b));
  const config = $derived(
    curveChart(curves, curves.length > 1, {
      x: {
        type: 'logarithmic',
        min: sizes[0],
        max: sizes.at(-1),
        title: { display: true, text: 'Batch size' },
        ticks: { callback: (size) => size },
        afterBuildTicks: (axis) => (axis.ticks = sizes.map((value) => ({ value }))),
      },
      y: { beginAtZero: true, title: { display: true, text: 'Steps' } },
    }),
  );
</script>

{#if curves.length > 0}
  <div class="card"><Chart title="Steps to the best score, by batch size" {config} /></div>
{/if}
