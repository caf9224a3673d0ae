<!-- Loss, EM and F1 during training: of the selected rows, else of the baseline and the best ones. -->
<script lang="ts">
  import type { ResultRow, Results } from '../../../src-main/contract/experiment-results.ts';
  import type { RowCurves } from '../../../src-main/contract/experiments.ts';
  import { query } from '../../api/query.svelte.ts';
  import Chart from '../../components/Chart.svelte';
  import { curveChart, type Curve } from './charts.ts';

  const { id, results, chosen }: { id: number; results: Results; chosen: ResultRow[] } = $props();

  const SHOWN_UNASKED = 6;
  const rank = ({ name, f1 }: ResultRow): number => (name === results.baseline ? Infinity : (f1?.mean ?? 0));
  const trained = $derived(results.rows.filter(({ steps }) => steps));
  const shown = $derived(
    chosen.length > 0 ? chosen : trained.toSorted((a, b) => rank(b) - rank(a)).slice(0, SHOWN_UNASKED),
  );
  const loaded = query('experiments.curves', () => ({ id, rows: shown.map(({ name }) => name) }), ['experiment']);

  const PLOTS: Record<string, (curves: RowCurves) => Curve['points']> = {
    Loss: ({ losses }) => losses.map(({ step, loss }) => ({ x: step, y: loss })),
    EM: ({ evaluations }) => evaluations.map(({ step, em }) => ({ x: step, y: em })),
    F1: ({ evaluations }) => evaluations.map(({ step, f1 }) => ({ x: step, y: f1 })),
  };
</script>

{#if loaded.value?.length}
  <section class="card" aria-label="Training curves">
    <div class="plots">
      {#each Object.entries(PLOTS) as [title, pointsOf] (title)}
        {const curves = $derived(
          loaded.value.map((row, series) => ({ label: row.row, series, points: pointsOf(row) })),
        )}
        <Chart {title} height={200 + 17 * curves.length} config={curveChart(curves, true)} />
      {/each}
    </div>
    <p class="muted small">
      Means over seeds, in the last stage. EM and F1 are on the set that picks checkpoints.
      {#if chosen.length === 0 && trained.length > SHOWN_UNASKED}These are the baseline and the best rows; select rows
        to see others.{/if}
    </p>
  </section>
{/if}

<style>
  .plots {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(260px, 1fr));
    gap: 16px;
  }
</style>
