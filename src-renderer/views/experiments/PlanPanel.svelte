<!-- What the experiment in the builder would cost, and the button that starts it. -->
<script lang="ts">
  import { roughly } from '../../../src-main/present/experiments.ts';
  import { bytes, count } from '../../../src-main/present/wording.ts';
  import { call } from '../../api/index.ts';
  import { query } from '../../api/query.svelte.ts';
  import { route } from '../../state/route.svelte.ts';
  import { draft } from './draft.svelte.ts';

  const plan = query('experiments.estimate', () => ({ spec: draft.spec }), ['dataset', 'model']);
  const estimate = $derived(plan.value);
  const baselines = $derived(estimate?.rows ?? [draft.spec.baseline ?? []].flat());
  let starting = $state(false);

  async function start(): Promise<void> {
    starting = true;
    try {
      const { id } = await call('experiments.create', { spec: draft.spec });
      await call('experiments.start', { id });
      route.go('experiments', { id });
    } finally {
      starting = false;
    }
  }
</script>

<section class="plan stack" aria-label="Plan">
  <h2>Plan</h2>
  <div class="pairs">
    <label class="field">
      <span>Seeds</span>
      <input
        value={draft.spec.seeds.join(', ')}
        onchange={(event) => (draft.spec.seeds = event.currentTarget.value.match(/[^\s,]+/g)?.map(Number) ?? [])}
      />
    </label>
    <label class="field">
      <span>Baseline</span>
      <select bind:value={() => draft.spec.baseline ?? null, (name) => (draft.spec.baseline = name ?? undefined)}>
        <option value={null}>First row</option>
        {#each baselines as name (name)}<option value={name}>{name}</option>{/each}
      </select>
    </label>
    <label class="field">
      <span>Keep checkpoints of</span>
      <select bind:value={draft.spec.keep.seeds}>
        <option value="best">Best seed</option>
        <option value="all">All seeds</option>
      </select>
    </label>
    <label class="field">
      <span>Disk budget, GB</span>
      <input type="number" min="0" step="any" bind:value={draft.spec.keep.gigabytes} />
    </label>
  </div>

  <div class="row">
    <button type="button" class="button primary" disabled={starting || estimate?.needs.length !== 0} onclick={start}>
      Start
    </button>
    <button type="button" class="button" onclick={() => draft.saveFile()}>Save as file…</button>
  </div>
  {#if estimate}
    <dl>
      <div>
        <dt>Trainings</dt>
        <dd>{count(estimate.trainings - estimate.reused)}</dd>
      </div>
      <div>
        <dt>Time, about</dt>
        <dd>{estimate.seconds ? roughly(estimate.seconds) : '–'}</dd>
      </div>
      <div>
        <dt>Disk at most</dt>
        <dd>{bytes(estimate.disk.peak)}</dd>
      </div>
    </dl>
    <div class="stack muted" role="status">
      {#each estimate.summary as line (line)}<p>{line}</p>{/each}
    </div>
  {:else if plan.error}
    <p class="notice bad" role="alert">{plan.error.message.replace(/^spec\./gm, '')}</p>
  {/if}
  {#if estimate}
    <h3>Rows</h3>
    <ol class="small">
      {#each estimate.rows as name (name)}<li>{name}</li>{/each}
    </ol>
  {/if}
</section>

<style>
  .plan {
    flex: none;
    gap: 12px;
    width: 330px;
    padding: 16px;
    overflow: auto;
    border-left: 1px solid var(--border);
    background: var(--surface-sunken);
  }
  .pairs {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 10px;
  }
  dl {
    display: flex;
    justify-content: space-between;
    margin: 0;
  }
  dt {
    color: var(--text-muted);
    font-size: 12px;
  }
  dd {
    margin: 0;
    font-size: 17px;
    font-weight: 600;
  }
  [role='status'] {
    gap: 6px;
    overflow-wrap: anywhere;
  }
  ol {
    margin: -6px 0 0;
    padding-left: 24px;
  }
</style>
