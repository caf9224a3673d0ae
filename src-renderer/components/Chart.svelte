<!--
  A chart.js chart in the theme's colours, with its title and a button that saves it as PNG.
  Build `config` in a $derived from plain data and `colour()`, and it follows both.
-->
<script lang="ts" generics="Type extends ChartType">
  import ImageDown from '@lucide/svelte/icons/image-down';
  import { Chart, registerables, type ChartConfiguration, type ChartType } from 'chart.js';
  import { EXPORT_SCALE, saveImage } from '../state/save-image.ts';
  import { colour } from '../state/theme.svelte.ts';

  interface Props {
    title: string;
    config: ChartConfiguration<Type>;
    /** In pixels. */
    height?: number;
    /** Makes bars and points clickable. */
    onpick?(dataset: number, index: number): void;
  }
  const { title, config, height = 220, onpick }: Props = $props();

  let canvas: HTMLCanvasElement;
  let chart: Chart | undefined;

  Chart.register(...registerables);
  Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false });
  Object.assign(Chart.defaults.font, { family: 'Inter Variable', size: 11 });
  Object.assign(Chart.defaults.plugins.legend.labels, { boxWidth: 10, boxHeight: 10 });

  // Scales keep the colours that they were made with, so a new theme needs a new chart.
  $effect(() => {
    Chart.defaults.color = colour('--text-muted');
    Chart.defaults.borderColor = colour('--border');
    return () => {
      chart?.destroy();
      chart = undefined;
    };
  });

  $effect(() => {
    colour('--text');
    const { type, data, options, plugins } = config as unknown as ChartConfiguration;
    const picking: ChartConfiguration['options'] = onpick && {
      onClick: (_event, [hit]) => hit && onpick(hit.datasetIndex, hit.index),
      onHover: (_event, hits) => (canvas.style.cursor = hits.length > 0 ? 'pointer' : ''),
    };
    if (chart) Object.assign(chart, { data, options: { ...options, ...picking } }).update();
    else chart = new Chart(canvas, { type, data, plugins, options: { ...options, ...picking } });
  });

  async function save(): Promise<void> {
    if (!chart) return;
    chart.options.devicePixelRatio = EXPORT_SCALE;
    chart.resize();
    await saveImage(title, canvas);
  }
</script>

<figure>
  <figcaption class="row">
    <span class="title grow truncate">{title}</span>
    <button type="button" class="button icon" title="Save as PNG" aria-label="Save {title} as PNG" onclick={save}>
      <ImageDown />
    </button>
  </figcaption>
  <div class="plot" role="img" aria-label={title} style:height="{height}px"><canvas bind:this={canvas}></canvas></div>
</figure>

<style>
  figure {
    min-width: 0;
  }
  .title {
    font-weight: 600;
  }
  .plot {
    position: relative;
  }
</style>
