<!-- The settings that training and prediction share, for a `.fields` grid. -->
<script lang="ts">
  import { DEFAULT_WINDOWS, type PredictionSettings } from '../../../src-main/contract/models.ts';
  import NumberField from './NumberField.svelte';

  type Shared = Pick<PredictionSettings, 'windowLength' | 'overlap' | 'maxAnswerLength' | 'precision'>;
  let { settings = $bindable(), asTrained }: { settings: Shared; asTrained: boolean } = $props();

  const usual = (name: keyof typeof DEFAULT_WINDOWS): string =>
    asTrained ? 'As trained' : String(DEFAULT_WINDOWS[name]);
</script>

<NumberField
  label="Window length"
  help="Tokens in a window, with the question"
  whole
  min={24}
  placeholder={usual('windowLength')}
  bind:value={settings.windowLength}
/>
<NumberField
  label="Overlap"
  help="Tokens that consecutive windows share"
  whole
  min={0}
  placeholder={usual('overlap')}
  bind:value={settings.overlap}
/>
<NumberField
  label="Longest answer"
  help="In tokens"
  whole
  min={1}
  placeholder={usual('maxAnswerLength')}
  bind:value={settings.maxAnswerLength}
/>
<label class="field">
  <span>Precision</span>
  <select bind:value={settings.precision}>
    <option value="auto">Automatic</option>
    <option>float32</option>
    <option>bfloat16</option>
  </select>
</label>
