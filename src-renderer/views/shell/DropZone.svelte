<!-- Takes files that are dropped anywhere on the window. -->
<script lang="ts">
  import { pathOf } from '../../api/index.ts';
  import { imports } from '../../state/imports.svelte.ts';

  let dragging = $state(false);

  function hover(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    dragging = true;
  }

  function drop(event: DragEvent): void {
    dragging = false;
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) event.preventDefault();
    void imports.offer(files.map(pathOf).filter(Boolean));
  }
</script>

<!-- Over a new element the first event is dragenter, and a drop right after it counts only if that was accepted. -->
<svelte:window
  ondragenter={hover}
  ondragover={hover}
  ondrop={drop}
  ondragleave={({ relatedTarget }) => (dragging &&= relatedTarget !== null)}
/>

{#if dragging}<div>Drop to import</div>{/if}

<style>
  div {
    position: fixed;
    inset: 10px;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: color-mix(in srgb, var(--accent-soft) 88%, transparent);
    color: var(--accent);
    font-size: 18px;
    font-weight: 600;
    pointer-events: none;
  }
</style>
