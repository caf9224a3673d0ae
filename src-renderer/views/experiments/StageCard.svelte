<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Dataset } from '../../../src-main/contract/datasets.ts';
  import { SETTING_GROUPS, type SettingGroup, type Stage } from '../../../src-main/contract/experiment-file.ts';
  import { technique, TECHNIQUE_LABELS, type Technique } from '../../../src-main/contract/recipe.ts';
  import DatasetField from './DatasetField.svelte';
  import SettingField from './SettingField.svelte';

  interface Props {
    stage: Stage;
    /** From 1; null when it is the only stage. */
    number: number | null;
    datasets: Dataset[];
    onremove(): void;
  }
  let { stage = $bindable(), number, datasets, onremove }: Props = $props();

  const MAIN = {
    train: ['learningRate', 'epochs', 'maxSteps', 'batchSize', 'freeze'],
    augment: ['rate', 'sample', 'repeats'],
  };
  const rest = (group: 'train' | 'augment'): string[] =>
    Object.keys(SETTING_GROUPS[group]).filter((key) => key !== 'techniques' && !MAIN[group].includes(key));

  const techniques = $derived([stage.augment.techniques].flat());
  const valuesOf = (group: SettingGroup): Record<string, unknown> => (group === 'stage' ? stage : stage[group]);

  function toggle(name: Technique): void {
    stage.augment.techniques = techniques.includes(name)
      ? techniques.filter((other) => other !== name)
      : [...techniques, name];
  }
</script>

{#snippet fields(group: SettingGroup, keys: string[])}
  {#each keys as key (key)}
    <SettingField {group} {key} value={valuesOf(group)[key]} onchange={(value) => (valuesOf(group)[key] = value)} />
  {/each}
{/snippet}

<section class="card" aria-label={number ? `Stage ${number}` : 'Training'}>
  <div class="row">
    <h2 class="grow">{number ? `Stage ${number}` : 'Training'}</h2>
    {#if number}
      <button type="button" class="button icon" aria-label="Remove stage {number}" onclick={onremove}><X /></button>
    {/if}
  </div>
  <div class="fields">
    {#if number}<label class="field"><span>Stage name</span><input bind:value={stage.name} /></label>{/if}
    {#if number || stage.data || stage.val}
      <DatasetField label="Trains on" empty="The training set" {datasets} bind:value={stage.data} />
      <DatasetField label="Checkpoint picked on" empty="The validation set" {datasets} bind:value={stage.val} />
    {/if}
    {@render fields('train', MAIN.train)}
    {@render fields('stage', ['holdout'])}
  </div>
  <p class="muted small">
    {stage.holdout > 0
      ? `${Math.round(stage.holdout * 100)}% of the training data is held out to pick the checkpoint.`
      : 'The validation set picks the checkpoint, which flatters scores on it. A holdout such as 0.2 avoids that.'}
  </p>
  <fieldset>
    <legend>Augmentation</legend>
    <div class="techniques row wrap">
      {#each technique.options as name (name)}
        <label class="row">
          <input type="checkbox" checked={techniques.includes(name)} onchange={() => toggle(name)} />
          {TECHNIQUE_LABELS[name]}
        </label>
      {/each}
    </div>
  </fieldset>
  <details>
    <summary>Recipe</summary>
    <div class="fields">
      {@render fields('augment', [...MAIN.augment, ...rest('augment')])}
      {@render fields('stage', ['equalSteps'])}
    </div>
  </details>
  <details>
    <summary>More training settings</summary>
    <div class="fields">{@render fields('train', rest('train'))}</div>
  </details>
</section>

<style>
  .techniques {
    gap: 4px 14px;
    margin-top: 4px;
  }
  .techniques label {
    gap: 5px;
  }
  details > .fields {
    margin-top: 8px;
  }
</style>
