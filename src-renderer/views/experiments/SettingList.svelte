<!-- Settings with a value each, as a row has them, or with several, as a sweep has. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { technique } from '../../../src-main/contract/recipe.ts';
  import { showValue } from '../../../src-main/present/wording.ts';
  import { labelOf, readValue, settingMenu, settingNamed } from './settings.ts';

  interface Props {
    settings: Record<string, unknown>;
    several?: boolean;
    stages: string[];
    /** Of the menu that adds one. */
    label: string;
  }
  let { settings = $bindable(), several = false, stages, label }: Props = $props();

  const textOf = (value: unknown): string =>
    several ? (value as unknown[]).map(showValue).join(', ') : showValue(value);

  function read(name: string, text: string): unknown {
    const setting = settingNamed(name);
    return several ? text.split(',').map((part) => readValue(setting, part)) : readValue(setting, text);
  }

  function hint(name: string): string | undefined {
    const setting = settingNamed(name);
    if (setting?.key === 'techniques') return `${technique.options.join(', ')} or none; join several with +`;
    return setting?.kind === 'boolean' ? 'yes or no' : (setting?.choices?.join(', ') ?? setting?.help);
  }

  function add(menu: HTMLSelectElement): void {
    const { kind, usual = null } = settingNamed(menu.value) ?? {};
    const first = kind === 'boolean' ? !usual : usual;
    settings[menu.value] = several ? [...new Set([usual, first])] : first;
    menu.value = '';
  }
</script>

<div class="settings">
  {#each Object.entries(settings) as [name, value] (name)}
    <div class="row">
      <label class="row grow" title={hint(name)}>
        <span class="name muted truncate">{labelOf(name)}</span>
        <input
          class="grow"
          value={textOf(value)}
          onchange={(event) => (settings[name] = read(name, event.currentTarget.value))}
        />
      </label>
      <button
        type="button"
        class="button icon"
        aria-label="Remove {labelOf(name)}"
        onclick={() => delete settings[name]}
      >
        <X />
      </button>
    </div>
  {/each}
  <select aria-label={label} onchange={(event) => add(event.currentTarget)}>
    <option value="">{label}…</option>
    {#each settingMenu(stages) as { title, names } (title)}
      <optgroup label={title}>
        {#each names as name (name)}<option value={name} disabled={name in settings}>{labelOf(name)}</option>{/each}
      </optgroup>
    {/each}
  </select>
</div>

<style>
  .settings {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 4px;
    min-width: 0;
  }
  .name {
    flex: 0 0 150px;
  }
  select {
    width: 150px;
    padding: 0;
    border-color: transparent;
    color: var(--accent);
    appearance: none;
    cursor: pointer;
  }
  optgroup {
    color: var(--text);
  }
</style>
