<script lang="ts">
  import type { Augmentation } from '../../../src-main/contract/augment.ts';
  import { TECHNIQUE_LABELS } from '../../../src-main/contract/recipe.ts';
  import type { RobustnessRow } from '../../../src-main/contract/robustness.ts';
  import { describeVerdict } from '../../../src-main/domain/statistics/verdict.ts';
  import { describeInterval } from '../../../src-main/present/augment.ts';
  import { count, plural, score, signed } from '../../../src-main/present/wording.ts';
  import { query } from '../../api/query.svelte.ts';
  import VariantBrowser from './VariantBrowser.svelte';

  const { made }: { made: Augmentation } = $props();

  const HEADINGS = [
    'Pairs',
    'F1, originals',
    'F1, variants',
    'Change',
    '95% interval',
    'EM change',
    'Flips',
    'Worse',
    'Better',
  ];
  const TONES: Record<string, string> = { loss: 'bad', gain: 'good' };

  const result = query('robustness.get', () => ({ datasetId: made.id }), ['run', 'annotation']);
  const rows = $derived(result.value?.rows ?? []);
  const keyOf = ({ runId, technique }: RobustnessRow): string => `${runId} ${technique}`;
  let chosenKey = $state<string>();
  const chosen = $derived(rows.find((row) => keyOf(row) === chosenKey) ?? rows.at(0));
</script>

<section class="results" aria-label="Results">
  {#if result.error}<p class="notice bad" role="alert">{result.error.message}</p>{/if}
  <table aria-label="Loss by technique">
    <thead>
      <tr>
        <th>Run</th>
        <th>Technique</th>
        {#each HEADINGS as title (title)}<th class="number">{title}</th>{/each}
        <th>Verdict</th>
      </tr>
    </thead>
    <tbody>
      {#each rows as row, index (keyOf(row))}
        {const { f1, em } = $derived(row)}
        <tr class={[row === chosen && 'chosen']} onclick={() => (chosenKey = keyOf(row))}>
          <th scope="row" class="truncate" title={row.run}>
            <span class={[rows[index - 1]?.runId === row.runId && 'visually-hidden']}>{row.run}</span>
          </th>
          <td>
            <button type="button" class="link" aria-pressed={row === chosen}>{TECHNIQUE_LABELS[row.technique]}</button>
          </td>
          <td class="number">{count(row.pairs)}</td>
          <td class="number">{score(f1?.original)}</td>
          <td class="number">{score(f1?.variant)}</td>
          <td class="number"><strong>{f1 ? signed(f1.delta) : '–'}</strong></td>
          <td class="number muted">{describeInterval(f1)}</td>
          <td class="number">{em ? signed(em.delta) : '–'}</td>
          <td class="number">{count(row.flips)}</td>
          <td class="number">{count(row.worse)}</td>
          <td class="number">{count(row.better)}</td>
          <td>
            <span class={['badge', f1 && TONES[f1.verdict]]}>{f1 ? describeVerdict(f1.verdict) : 'no gold'}</span>
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
  <p class="small muted">
    Each variant is paired with its original; verdicts allow for the number of rows. Choose a row to read its flips, the
    greatest loss first.
    {#if result.value?.setAside}{plural(result.value.setAside, 'variant')} set aside, for every run.{/if}
  </p>
</section>

{#if chosen}
  {#key keyOf(chosen)}
    <VariantBrowser
      filter={{ datasetId: made.id, technique: chosen.technique, flippedIn: chosen.runId }}
      words={{ reject: 'The edit destroyed the evidence', rejected: 'set aside' }}
      empty={{ title: 'No answer flipped', text: 'This run answered each of these variants as it did the original.' }}
    />
  {/key}
{/if}

<style>
  .results {
    position: relative;
    flex: none;
    max-height: 45%;
    padding: 6px 6px 8px;
    overflow: auto;
    border-bottom: 1px solid var(--border);
  }
  table {
    width: 100%;
    white-space: nowrap;
  }
  th[scope='row'] {
    max-width: 220px;
  }
  tbody tr {
    cursor: pointer;
  }
  .chosen {
    background: var(--accent-soft);
  }
  p {
    padding: 8px 10px 0;
  }
</style>
