<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';
  import type { ResultRow, Results } from '../../../src-main/contract/experiment-results.ts';
  import { isReal } from '../../../src-main/domain/statistics/verdict.ts';
  import {
    PICKED_MARK,
    showDelta,
    showInterval,
    showSeeds,
    showSpread,
    showVerdict,
  } from '../../../src-main/present/experiments.ts';
  import { count, duration } from '../../../src-main/present/wording.ts';
  import { byValue, labelOf } from './settings.ts';

  const { results, chosen }: { results: Results; chosen: SvelteSet<string> } = $props();

  interface Column {
    title: string;
    value(row: ResultRow): string | number | null | undefined;
    isNumber?: boolean;
  }
  const METRICS = ['em', 'f1'] as const;
  const columns: Column[] = $derived([
    { title: 'Set-up', value: ({ name }) => name },
    ...results.settings.map((name, index): Column => ({ title: labelOf(name), value: ({ values }) => values[index] })),
    { title: 'Seeds', value: ({ runIds }) => runIds.length, isNumber: true },
    ...METRICS.map((metric): Column => ({
      title: metric.toUpperCase(),
      value: (row) => row[metric]?.mean,
      isNumber: true,
    })),
    ...METRICS.map((metric): Column => ({
      title: `Δ${metric.toUpperCase()}`,
      value: ({ gain }) => gain?.[metric].delta,
      isNumber: true,
    })),
    { title: 'Verdict', value: ({ gain }) => gain && showVerdict(gain) },
    { title: 'Steps', value: ({ steps }) => steps, isNumber: true },
    { title: 'Time', value: ({ seconds }) => seconds, isNumber: true },
  ]);

  let order = $state<{ column: number; descending: boolean }>();
  const rows = $derived.by(() => {
    if (!order) return results.rows;
    const { value } = columns[order.column];
    const sign = order.descending ? -1 : 1;
    return results.rows.toSorted((a, b) => {
      const first = value(a);
      const second = value(b);
      return first == null || second == null
        ? Number(first == null) - Number(second == null)
        : sign * byValue(first, second);
    });
  });

  /** Scores start with the highest; a third click gives back the experiment's own order. */
  function sortBy(column: number): void {
    const first = columns[column].isNumber ?? false;
    if (order?.column !== column) order = { column, descending: first };
    else order = order.descending === first ? { column, descending: !first } : undefined;
  }

  function tone({ gain }: ResultRow): string {
    if (!gain || !isReal(gain.verdict)) return 'muted';
    return gain.seedsMeasured ? (gain.verdict === 'gain' ? 'badge good' : 'badge bad') : 'badge warn';
  }
</script>

<div class="scroller">
  <table aria-label="Results">
    <thead>
      <tr>
        {#each columns as { title, isNumber }, column (column)}
          {const sorted = $derived(
            order?.column === column ? (order.descending ? 'descending' : 'ascending') : undefined,
          )}
          <th class={[isNumber && 'number']} aria-sort={sorted}>
            <button type="button" onclick={() => sortBy(column)}>
              {title}{#if sorted}<span aria-hidden="true">{sorted === 'descending' ? ' ↓' : ' ↑'}</span>{/if}
            </button>
          </th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as row (row.name)}
        <tr class={[chosen.has(row.name) && 'chosen']}>
          <th scope="row">
            <label class="row" title={row.name}>
              <input
                type="checkbox"
                disabled={row.runIds.length === 0}
                bind:checked={() => chosen.has(row.name), (on) => (on ? chosen.add(row.name) : chosen.delete(row.name))}
              />
              <span class={row.label ? 'truncate' : 'visually-hidden'}>{row.name}</span>
            </label>
          </th>
          {#each row.values as value, index (index)}<td class="value truncate" title={value}>{value ?? '–'}</td>{/each}
          <td class="number">{showSeeds(row)}</td>
          {#each METRICS as metric (metric)}
            <td class="number">{showSpread(row[metric])}{row[metric] && row.picked ? PICKED_MARK : ''}</td>
          {/each}
          {#each METRICS as metric (metric)}
            <td class="number">
              {#if row.gain}{showDelta(row.gain[metric])}
                <span class="muted small">{showInterval(row.gain[metric])}</span>{/if}
            </td>
          {/each}
          <td>
            <span class={tone(row)}>
              {row.gain ? showVerdict(row.gain) : row.name === results.baseline ? 'baseline' : ''}
            </span>
          </td>
          <td class="number">{row.steps === null ? '–' : count(Math.round(row.steps))}</td>
          <td class="number">{row.seconds ? duration(row.seconds) : '–'}</td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .scroller {
    flex: none;
    overflow-x: auto;
  }
  table {
    width: 100%;
    white-space: nowrap;
  }
  th,
  td {
    padding-inline: 6px;
  }
  label {
    position: relative;
  }
  label,
  .value {
    max-width: 240px;
  }
  .chosen {
    background: var(--accent-soft);
  }
</style>
