<!-- The mean score for each pair of values of two settings. -->
<script lang="ts">
  import ImageDown from '@lucide/svelte/icons/image-down';
  import type { Results } from '../../../src-main/contract/experiment-results.ts';
  import { spreadOf } from '../../../src-main/domain/statistics/seeds.ts';
  import { score } from '../../../src-main/present/wording.ts';
  import { saveImage } from '../../state/save-image.ts';
  import { byValue, labelOf } from './settings.ts';
  import { tableImage } from './table-image.ts';

  const { results }: { results: Results } = $props();

  /** In percent of the accent colour; text stays readable up to here. */
  const STRONGEST = 45;
  let axes = $state([0, 1]);
  let metric = $state<'f1' | 'em'>('f1');
  let table = $state<HTMLTableElement>();
  const title = $derived(`Mean ${metric.toUpperCase()} on ${results.sets[results.set]}`);

  const rows = $derived(results.rows.filter((row) => row[metric] && axes.every((axis) => row.values[axis] != null)));
  const [down, across] = $derived(
    axes.map((axis) => [...new Set(rows.map(({ values }) => values[axis]!))].sort(byValue)),
  );
  const cells = $derived(
    down.map((first) =>
      across.map((second) => {
        const own = rows.filter(({ values }) => values[axes[0]] === first && values[axes[1]] === second);
        return own.length > 0 ? { mean: spreadOf(own.map((row) => row[metric]!.mean)).mean, rows: own } : null;
      }),
    ),
  );
  const means = $derived(cells.flat().flatMap((cell) => cell?.mean ?? []));
  const strength = (mean: number): number =>
    (STRONGEST * (mean - Math.min(...means))) / (Math.max(...means) - Math.min(...means) || 1);
</script>

{#if results.settings.length > 1 && results.rows.some(({ f1 }) => f1)}
  <section class="card" aria-label="Heat map">
    <div class="row">
      <h3 class="grow">Heat map</h3>
      <select aria-label="Score" bind:value={metric}>
        <option value="f1">F1</option>
        <option value="em">EM</option>
      </select>
      {#each ['Setting down', 'Setting across'] as label, axis (label)}
        <select aria-label={label} bind:value={axes[axis]}>
          {#each results.settings as name, index (name)}<option value={index}>{labelOf(name)}</option>{/each}
        </select>
      {/each}
      <button
        type="button"
        class="button icon"
        title="Save as PNG"
        aria-label="Save Heat map as PNG"
        onclick={() => saveImage('Heat map', tableImage(table!, title))}
      >
        <ImageDown />
      </button>
    </div>
    <table bind:this={table}>
      <thead>
        <tr>
          <th>{labelOf(results.settings[axes[0]])} ↓ {labelOf(results.settings[axes[1]])} →</th>
          {#each across as value (value)}<th class="cell">{value}</th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each down as value, index (value)}
          <tr>
            <th scope="row">{value}</th>
            {#each cells[index] as cell, column (column)}
              <td
                class="cell"
                title={cell?.rows.map(({ name }) => name).join('\n')}
                style:background={cell && `color-mix(in srgb, var(--accent) ${strength(cell.mean)}%, var(--surface))`}
              >
                {score(cell?.mean, 2)}
              </td>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
    <p class="muted small">A cell is the mean of its rows. The shades span the range shown, however small it is.</p>
  </section>
{/if}

<style>
  table {
    align-self: flex-start;
  }
  .cell {
    min-width: 84px;
    font-variant-numeric: tabular-nums;
    text-align: center;
  }
</style>
