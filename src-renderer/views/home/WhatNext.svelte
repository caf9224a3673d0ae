<!-- For any dataset: whether more labels would help, and which to make. -->
<script lang="ts">
  import ItemSelect from '../../components/ItemSelect.svelte';
  import { route } from '../../state/route.svelte.ts';
  import { selection } from '../../state/selection.svelte.ts';
  import CurveCard from './CurveCard.svelte';
  import LabelNextCard from './LabelNextCard.svelte';

  const { datasetId }: { datasetId: number } = $props();
</script>

<label class="row">
  <span class="muted">Training set</span>
  <ItemSelect items={selection.datasets} bind:value={() => datasetId, (next) => route.replace({ next })} />
</label>
{#key datasetId}
  <CurveCard source={{ datasetId }} />
  <LabelNextCard {datasetId} />
{/key}
