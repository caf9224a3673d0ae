<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { SETTING_GROUPS, type SettingGroup } from '../../../src-main/contract/experiment-file.ts';
  import { MAIN_TRAINING_SETTINGS } from '../../../src-main/contract/model-settings.ts';
  import Mistake from '../../components/Mistake.svelte';
  import NamedSetting from './NamedSetting.svelte';
  import { draft } from './draft.svelte.ts';
  import type { Mistakes } from './mistakes.ts';

  const { index, mistakes }: { index: number; mistakes: Mistakes } = $props();

  const MAIN: string[] = MAIN_TRAINING_SETTINGS;
  const MORE_TRAINING = Object.keys(SETTING_GROUPS.train).filter((key) => !MAIN.includes(key));
  const RECIPE = Object.keys(SETTING_GROUPS.augment).filter((key) => key !== 'techniques');

  const stage = $derived(draft.spec.stages[index]);
  const isAlone = $derived(draft.spec.stages.length === 1);
  const title = $derived(isAlone ? 'Training' : `Stage ${index + 1}`);
  const picking = $derived.by(() => {
    if (stage.holdout === undefined) {
      return 'A set that is reported on picks no checkpoint: a share of the training passages is held out for that.';
    }
    return stage.holdout === 0
      ? 'The validation set picks the checkpoint, even if it is reported on.'
      : 'This share of the training passages is held out to pick the checkpoint.';
  });

  const valuesOf = (group: SettingGroup): Record<string, unknown> => (group === 'stage' ? stage : stage[group]);
  const mistakeOf = (group: SettingGroup, key: string): string | undefined =>
    group === 'stage' ? mistakes.at(key) : mistakes.at(group, key);

  /** A mistake must not hide in a folded part. It stays open once that is mended. */
  const openFor = (group: SettingGroup, keys: string[]) => (details: HTMLDetailsElement) => {
    if (keys.some((key) => mistakeOf(group, key))) details.open = true;
  };
</script>

{#snippet fields(group: SettingGroup, keys: string[])}
  {#each keys as key (key)}
    <NamedSetting
      name={key}
      mistake={mistakeOf(group, key)}
      value={valuesOf(group)[key]}
      onchange={(value) => (valuesOf(group)[key] = value)}
    />
  {/each}
{/snippet}

<section class="card" aria-label={title}>
  <div class="row">
    <h2 class="grow">{title}</h2>
    {#if !isAlone}
      <button
        type="button"
        class="button icon"
        aria-label="Remove stage {index + 1}"
        onclick={() => draft.removeStage(index)}
      >
        <X />
      </button>
    {/if}
  </div>
  {#if !isAlone || stage.data || stage.val || mistakes.at('name')}
    <div class="sets">
      <div class="field">
        <label class="field">
          <span>Stage name</span><input bind:value={() => stage.name, (name) => draft.renameStage(index, name)} />
        </label>
        <Mistake problem={mistakes.at('name')} />
      </div>
      {@render fields('stage', ['data', 'val'])}
    </div>
  {/if}
  <div class="fields">
    {@render fields('train', MAIN)}
    {@render fields('stage', ['holdout'])}
  </div>
  <p class="muted small">{picking}</p>
  {@render fields('augment', ['techniques'])}
  <details {@attach openFor('augment', RECIPE)}>
    <summary>Recipe</summary>
    <div class="fields">
      {@render fields('augment', RECIPE)}
      {@render fields('stage', ['equalSteps'])}
    </div>
  </details>
  <details {@attach openFor('train', MORE_TRAINING)}>
    <summary>More training settings</summary>
    <div class="fields">
      {@render fields('train', MORE_TRAINING)}
      {@render fields('stage', ['share', 'skip'])}
    </div>
  </details>
</section>

<style>
  .sets {
    display: grid;
    grid-template-columns: 1fr 2fr 2fr;
    gap: 10px;
  }
  details > .fields {
    margin-top: 8px;
  }
</style>
