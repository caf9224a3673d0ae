<!-- One setting of a stage. An empty field means the default. -->
<script lang="ts">
  import type { SettingGroup } from '../../../src-main/contract/experiment-file.ts';
  import { showValue } from '../../../src-main/present/wording.ts';
  import { readValue, settingOf } from './settings.ts';

  interface Props {
    group: SettingGroup;
    key: string;
    value: unknown;
    onchange(value: unknown): void;
  }
  const { group, key, value, onchange }: Props = $props();

  const setting = $derived(settingOf(group, key));
  const choices = $derived(setting.kind === 'boolean' ? [true, false].map(showValue) : setting.choices);
  const change = (event: { currentTarget: { value: string } }): void =>
    onchange(readValue(setting, event.currentTarget.value) ?? setting.usual);
</script>

<label class="field" title={setting.help}>
  <span>{setting.label}</span>
  {#if choices}
    <select value={showValue(value)} onchange={change}>
      {#each choices as choice (choice)}<option>{choice}</option>{/each}
    </select>
  {:else}
    <input
      value={value === undefined ? '' : showValue(value)}
      placeholder={key === 'maxSteps' ? 'by epochs' : 'default'}
      onchange={change}
    />
  {/if}
</label>
