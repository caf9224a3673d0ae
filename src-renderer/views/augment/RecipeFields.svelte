<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import {
    PIVOTS,
    technique,
    TECHNIQUE_LABELS,
    type Recipe,
    type Technique,
  } from '../../../src-main/contract/recipe.ts';
  import { call } from '../../api/index.ts';
  import { selection } from '../../state/selection.svelte.ts';
  import Slider from './Slider.svelte';

  let { draft = $bindable() }: { draft: Recipe } = $props();

  const uses = (name: Technique): boolean => draft.techniques.includes(name);
  const scoredRuns = $derived(selection.allRuns.filter(({ f1 }) => f1 !== null));

  function toggle(toggled: Technique): void {
    draft.techniques = technique.options.filter((name) => uses(name) !== (name === toggled));
  }

  function setTranslator(direction: number, name: string): void {
    const names = (draft.translators ?? ['', '']).with(direction, name.trim());
    draft.translators = names.some(Boolean) ? names : undefined;
  }

  async function pickVectors(): Promise<void> {
    const [file] = await call('desktop.pickFiles', { title: 'Choose a GloVe or word2vec text file' });
    draft.vectors = file ?? draft.vectors;
  }

  async function pickTranslator(direction: number): Promise<void> {
    const folder = await call('desktop.pickFolder', { title: "Choose a translation model's folder" });
    if (folder) setTranslator(direction, folder);
  }
</script>

<fieldset>
  <legend>Techniques, each applied to the original</legend>
  {#each technique.options as name (name)}
    <label class="row choice">
      <input type="checkbox" checked={uses(name)} onchange={() => toggle(name)} />{TECHNIQUE_LABELS[name]}
    </label>
  {/each}
</fieldset>

{#if draft.techniques.some((name) => name !== 'back-translate')}
  <Slider
    label="Rate"
    hint="Edits per word; per sentence in sentence swap"
    min={0.01}
    max={0.5}
    step={0.01}
    bind:value={draft.rate}
  />
{/if}
<Slider
  label="Sample"
  hint="Chance of using the new question, or passage"
  min={0.05}
  max={1}
  step={0.05}
  bind:value={draft.sample}
/>
<Slider
  label="Repeats"
  hint="Variants per question and technique"
  min={1}
  max={8}
  step={1}
  bind:value={draft.repeats}
/>

{#if uses('glove')}
  <div class="field">
    <span>Word vectors</span>
    <div class="row">
      <input
        class="grow"
        aria-label="Word vectors"
        placeholder="GloVe 6B, 200 dimensions"
        value={draft.vectors ?? ''}
        onchange={({ currentTarget }) => (draft.vectors = currentTarget.value.trim() || undefined)}
      />
      <button type="button" class="button icon" aria-label="Choose a vector file" onclick={pickVectors}>
        <FolderOpen />
      </button>
    </div>
  </div>
{/if}

{#if uses('back-translate')}
  <label class="field">
    <span>Pivot language</span>
    <select bind:value={() => (Object.hasOwn(PIVOTS, draft.pivot) ? draft.pivot : ''), (code) => (draft.pivot = code)}>
      {#each Object.entries(PIVOTS) as [code, name] (code)}<option value={code}>{name}</option>{/each}
      <option value="">Another…</option>
    </select>
  </label>
  {#if !Object.hasOwn(PIVOTS, draft.pivot)}
    <input
      aria-label="Language code"
      placeholder="Its code, such as fr"
      value={draft.pivot}
      onchange={({ currentTarget }) => (draft.pivot = currentTarget.value.trim().toLowerCase())}
    />
  {/if}
  <div class="field">
    <span>Translation models, by hub name or folder</span>
    {#each ['From English', 'Back to English'] as label, direction (label)}
      <div class="row">
        <input
          class="grow"
          aria-label={label}
          placeholder="{label}: OPUS-MT"
          value={draft.translators?.[direction] ?? ''}
          onchange={({ currentTarget }) => setTranslator(direction, currentTarget.value)}
        />
        <button
          type="button"
          class="button icon"
          aria-label="{label}: choose a folder"
          onclick={() => pickTranslator(direction)}
        >
          <FolderOpen />
        </button>
      </div>
    {/each}
  </div>
  <Slider
    label="Share translated"
    hint="Of the sentences"
    min={0.05}
    max={1}
    step={0.05}
    bind:value={draft.translateShare}
  />
{/if}

<div class="fields">
  <label class="field">
    <span>Edit</span>
    <select bind:value={draft.target}>
      <option value="both">Both</option>
      <option value="question">Question only</option>
      <option value="passage">Passage only</option>
    </select>
  </label>
  <label class="field"><span>Seed</span><input type="number" bind:value={draft.seed} /></label>
</div>

<details>
  <summary>More settings</summary>
  <div class="stack more">
    <label class="field">
      <span>A word is a run</span>
      <select bind:value={draft.words}>
        <option value="whitespace">between white space</option>
        <option value="alphanumeric">of letters and digits</option>
      </select>
    </label>
    <label class="field">
      <span>Draw more variants of</span>
      <select
        bind:value={draft.weight}
        onchange={() => (draft.weightRun = draft.weight === 'f1' ? scoredRuns.at(-1)?.name : undefined)}
      >
        <option value="uniform">no question: all alike</option>
        <option value="f1">questions with a low F1</option>
        <option value="passage-length">long passages</option>
        <option value="answer-length">long answers</option>
      </select>
    </label>
    {#if draft.weight === 'f1'}
      <label class="field">
        <span>In the run</span>
        <select bind:value={draft.weightRun}>
          {#each scoredRuns as run (run.id)}<option>{run.name}</option>{/each}
        </select>
      </label>
    {/if}
    <label class="row">
      <input type="checkbox" bind:checked={draft.protect} />Spare question words, negations, numbers
    </label>
  </div>
</details>

<style>
  .choice {
    padding-top: 3px;
  }
  .fields {
    grid-template-columns: 3fr 2fr;
  }
  .more {
    padding-top: 10px;
  }
</style>
