<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import Columns from '@lucide/svelte/icons/columns-2';
  import Database from '@lucide/svelte/icons/database';
  import Flask from '@lucide/svelte/icons/flask-conical';
  import House from '@lucide/svelte/icons/house';
  import Question from '@lucide/svelte/icons/message-circle-question-mark';
  import Shuffle from '@lucide/svelte/icons/shuffle';
  import TrendingDown from '@lucide/svelte/icons/trending-down';
  import { SCREEN_TITLES, type ScreenName } from '../../../src-main/contract/desktop.ts';
  import { route } from '../../state/route.svelte.ts';

  const icons: Record<ScreenName, typeof House> = {
    home: House,
    datasets: Database,
    augment: Shuffle,
    train: TrendingDown,
    experiments: Flask,
    compare: Columns,
    report: ChartColumn,
    ask: Question,
  };
  const modifier = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl+';
</script>

<nav aria-label="Screens">
  <div class="history">
    <button class="button icon" aria-label="Back" title="Back" disabled={!route.canGoBack} onclick={() => route.back()}>
      <ArrowLeft />
    </button>
    <button
      class="button icon"
      aria-label="Forward"
      title="Forward"
      disabled={!route.canGoForward}
      onclick={() => route.forward()}
    >
      <ArrowRight />
    </button>
  </div>
  {#each Object.keys(SCREEN_TITLES) as ScreenName[] as name, index (name)}
    {const Icon = $derived(icons[name])}
    <button
      class="place"
      aria-current={route.screen === name ? 'page' : undefined}
      title="{modifier}{index + 1}"
      onclick={() => route.go(name)}
    >
      <Icon />{SCREEN_TITLES[name]}
    </button>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    gap: 2px;
    width: 136px;
    padding: 0 8px;
    border-right: 1px solid var(--border);
    background: var(--surface-sunken);
    user-select: none;
  }
  .history {
    display: flex;
    align-items: center;
    height: 44px;
  }
  .place {
    display: flex;
    align-items: center;
    gap: 8px;
    height: 30px;
    padding: 0 8px;
    border-radius: var(--radius);
    color: var(--text-muted);
    font-weight: 500;
  }
  .place:hover {
    background: var(--surface-hover);
  }
  .place[aria-current] {
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
