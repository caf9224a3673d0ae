import { MediaQuery } from 'svelte/reactivity';

const dark = new MediaQuery('(prefers-color-scheme: dark)');
const SERIES_COLOURS = 10;

/** The token of the nth run's or curve's colour. Colours repeat, so always show a letter or name beside one. */
export const seriesToken = (index: number): string => `--series-${index % SERIES_COLOURS}`;

/** A to T, for the runs of a selection. */
export const seriesLetter = (index: number): string => String.fromCharCode(65 + index);

/** A token's colour as `#rrggbb`, for a canvas. Whatever reads it is run again when the theme changes. */
export function colour(token: string, opacity = 1): string {
  void dark.current;
  const value = getComputedStyle(document.documentElement).getPropertyValue(token).trim();
  const full = value.length === 4 ? value.replace(/\w/g, '$&$&') : value;
  return opacity === 1
    ? full
    : full +
        Math.round(opacity * 255)
          .toString(16)
          .padStart(2, '0');
}
