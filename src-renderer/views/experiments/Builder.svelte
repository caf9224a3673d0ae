<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { ModelRef } from '../../../src-main/contract/models.ts';
  import { query } from '../../api/query.svelte.ts';
  import ModelField from '../train/ModelField.svelte';
  import DatasetField from './DatasetField.svelte';
  import PlanPanel from './PlanPanel.svelte';
  import SettingList from './SettingList.svelte';
  import StageCard from './StageCard.svelte';
  import { blankExperiment, draft } from './draft.svelte.ts';

  const presets = query('experiments.presets', () => ({}));
  const datasetList = query('datasets.list', () => ({}), ['dataset']);
  const models = query('models.list', () => ({}), ['model']);
  const datasets = $derived(datasetList.value ?? []);
  const stages = $derived(draft.spec.stages.map(({ name }) => name));

  const modelNamed = (name: string): ModelRef => models.value?.find((model) => model.name === name)?.id ?? name;

  function setModel(ref: ModelRef): void {
    draft.spec.from = models.value?.find(({ id }) => id === ref)?.name ?? String(ref);
  }

  /** The datasets that the user has chosen stay. */
  function startFrom(menu: HTMLSelectElement): void {
    const preset = structuredClone(presets.value?.find(({ name }) => name === menu.value) ?? blankExperiment());
    for (const field of ['data', 'val'] as const) {
      if (typeof draft.spec[field] === 'string') preset[field] = draft.spec[field];
    }
    draft.spec = preset;
    menu.selectedIndex = 0;
  }

  function addStage(): void {
    draft.spec.stages.push({ ...blankExperiment().stages[0], name: `stage-${stages.length + 1}` });
  }

  function reportOn(name: string, wanted: boolean): void {
    const { evaluate, val } = draft.spec;
    const sets = evaluate.length > 0 || val === undefined ? evaluate : [val];
    draft.spec.evaluate = wanted ? [...sets, name] : sets.filter((set) => set !== name);
  }
  const isReported = (name: string): boolean =>
    draft.spec.evaluate.length > 0 ? draft.spec.evaluate.includes(name) : draft.spec.val === name;
</script>

<div class="page">
  <section class="card" aria-label="Model and data">
    <div class="row">
      <h2 class="grow">Model and data</h2>
      <select aria-label="Start from a preset" onchange={(event) => startFrom(event.currentTarget)}>
        <option>Start from a preset…</option>
        {#each presets.value ?? [] as { name, description } (name)}<option title={description}>{name}</option>{/each}
        <option>Blank</option>
      </select>
    </div>
    {#if draft.spec.description}<p class="muted">{draft.spec.description}</p>{/if}
    <div class="pairs">
      <label class="field"><span>Name</span><input bind:value={draft.spec.name} /></label>
      <ModelField label="Starting model" bind:value={() => modelNamed(draft.spec.from), setModel} />
      <DatasetField label="Training set" empty="Choose…" {datasets} bind:value={draft.spec.data} />
      <DatasetField label="Validation set" empty="Choose…" {datasets} bind:value={draft.spec.val} />
    </div>
    <details>
      <summary>Report on other sets</summary>
      <div class="sets">
        {#each datasets as { id, name } (id)}
          <label class="row">
            <input type="checkbox" bind:checked={() => isReported(name), (wanted) => reportOn(name, wanted)} />
            <span class="truncate">{name}</span>
          </label>
        {/each}
      </div>
    </details>
  </section>

  {#each draft.spec.stages.keys() as index (index)}
    <StageCard
      bind:stage={draft.spec.stages[index]}
      number={stages.length > 1 ? index + 1 : null}
      {datasets}
      onremove={() => draft.spec.stages.splice(index, 1)}
    />
  {/each}
  <div>
    <button type="button" class="link" onclick={addStage}>Add a stage that goes on from the best checkpoint</button>
  </div>

  <section class="card" aria-label="Named rows">
    <div class="row">
      <h2>Named rows</h2>
      <span class="muted grow">The set-up above, with some settings changed.</span>
      <button
        type="button"
        class="button"
        onclick={() => draft.spec.rows.push({ name: `row ${draft.spec.rows.length + 1}`, set: {} })}
      >
        Add a row
      </button>
    </div>
    {#each draft.spec.rows as row, index (row)}
      <div class="named">
        <input aria-label="Name of row {index + 1}" bind:value={row.name} />
        <SettingList bind:settings={row.set} {stages} label="Change a setting" />
        <button
          type="button"
          class="button icon"
          aria-label="Remove the row {row.name}"
          onclick={() => draft.spec.rows.splice(index, 1)}
        >
          <Trash />
        </button>
      </div>
    {/each}
  </section>

  <section class="card" aria-label="Sweep">
    <div class="row">
      <h2>Sweep</h2>
      <span class="muted grow">More rows, from values separated by commas.</span>
      <div class="segmented" role="group" aria-label="Kind of sweep">
        {#each [['grid', 'Grid'], ['one-at-a-time', 'One at a time']] as const as [mode, label] (mode)}
          <button
            type="button"
            aria-pressed={draft.spec.sweep.mode === mode}
            onclick={() => (draft.spec.sweep.mode = mode)}
          >
            {label}
          </button>
        {/each}
      </div>
    </div>
    <SettingList bind:settings={draft.spec.sweep.settings} several {stages} label="Vary a setting" />
  </section>
</div>
<PlanPanel />

<style>
  .page {
    gap: 12px;
  }
  .pairs {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 10px;
  }
  .sets {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(200px, 1fr));
    gap: 4px 10px;
    margin-top: 8px;
  }
  .named {
    display: flex;
    align-items: flex-start;
    gap: 12px;
    padding-top: 8px;
    border-top: 1px solid var(--border);
  }
</style>
