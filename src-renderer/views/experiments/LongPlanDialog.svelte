<script lang="ts">
  import Dialog from '../../components/Dialog.svelte';

  const { warning, onstart, onclose }: { warning: string; onstart(): unknown; onclose(): void } = $props();
</script>

<Dialog title="Start such a long plan?" submitLabel="Start it" onsubmit={onstart} {onclose}>
  <p>{warning}</p>
  <p class="muted">
    Fewer rows, seeds or steps, or a smaller training set, make it shorter. It can be paused at any time.
  </p>
</Dialog>
