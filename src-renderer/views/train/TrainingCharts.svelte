<!-- A training's loss beside its validation scores, whether it is running or done. -->
<script lang="ts">
  import type { ChartConfiguration, ChartDataset } from 'chart.js';
  import type { LiveTraining } from '../../../src-main/contract/models.ts';
  import Chart from '../../components/Chart.svelte';
  import { colour, seriesToken } from '../../state/theme.svelte.ts';

  const { plannedSteps, losses, evaluations, keptStep }: LiveTraining & { keptStep?: number } = $props();

  /** The weight of the past in the running mean. */
  const SMOOTHING = 0.8;
  const LEAST_AXIS_STEPS = 200;

  /** The axis of a long training doubles as it goes, so that its first steps can be seen. */
  const lastStep = $derived.by(() => {
    const doublings = Math.ceil(Math.log2(Math.max(1, (losses.at(-1)?.step ?? 0) / LEAST_AXIS_STEPS)));
    return Math.min(plannedSteps, LEAST_AXIS_STEPS * 2 ** doublings);
  });

  function lines(datasets: ChartDataset<'line'>[], y: object): ChartConfiguration<'line'> {
    const x = {
      type: 'linear',
      min: 0,
      max: lastStep,
      ticks: { precision: 0, maxRotation: 0 },
      title: { display: true, text: 'Step' },
    } as const;
    return {
      type: 'line',
      data: { datasets: datasets.map((line) => ({ borderWidth: 2, backgroundColor: line.borderColor, ...line })) },
      options: {
        interaction: { mode: 'nearest', axis: 'x', intersect: false },
        scales: { x, y },
        plugins: { legend: { align: 'end', labels: { usePointStyle: true, boxHeight: 7 } } },
      },
    };
  }

  const lossChart = $derived.by(() => {
    let sum = 0;
    let weight = 0;
    const smooth = losses.map(({ step, loss }) => {
      sum = SMOOTHING * sum + loss;
      weight = SMOOTHING * weight + 1;
      return { x: step, y: sum / weight };
    });
    const each = losses.map(({ step, loss }) => ({ x: step, y: loss }));
    return lines(
      [
        {
          label: 'Running mean',
          data: smooth,
          borderColor: colour(seriesToken(0)),
          pointRadius: losses.length === 1 ? 2 : 0,
        },
        { label: 'Loss', data: each, borderColor: colour(seriesToken(0), 0.3), borderWidth: 1, pointRadius: 0 },
      ],
      { beginAtZero: true },
    );
  });

  const scoreChart = $derived(
    lines(
      (['f1', 'em'] as const).map((measure, index) => ({
        label: measure.toUpperCase(),
        data: evaluations.map((evaluation) => ({ x: evaluation.step, y: evaluation[measure] })),
        borderColor: colour(seriesToken(2 - index)),
        pointStyle: measure === 'em' ? 'rect' : 'circle',
        pointRadius: evaluations.map(({ step }) => (step === keptStep ? 6 : 3)),
        clip: false,
      })),
      { ticks: { precision: 1 } },
    ),
  );
</script>

<div class="charts">
  <div class="card"><Chart title="Training loss" config={lossChart} height={250} /></div>
  {#if evaluations.length > 0}
    <div class="card"><Chart title="Validation EM and F1" config={scoreChart} height={250} /></div>
  {/if}
</div>

<style>
  .charts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(320px, 1fr));
    gap: 16px;
  }
</style>
