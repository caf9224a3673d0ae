import type { Table, TableChart } from '../../contract/table.ts';
import { seriesOf, withAside } from '../table-layout.ts';
import { count } from '../wording.ts';
import { markup, type Markup } from './markup.ts';

const WIDTH = 960;
const HEIGHT = 280;
const LEFT = 64;
const TOP = 10;
const BOTTOM = 230;
const CHARACTER_WIDTH = 6;

/** Round values from zero to just above the largest. */
function ticksTo(largest: number): number[] {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(largest / 5)));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size * 5 >= largest)!;
  return Array.from({ length: Math.ceil(largest / step) + 1 }, (_, tick) => tick * step);
}

/** A table's chart as SVG, which needs no script. */
export function chartSvg(table: Table, { form, measure, most, guide }: TableChart): Markup {
  const series = seriesOf(table);
  const ticks = ticksTo(most ?? Math.max(1, ...series.flatMap(({ cells }) => cells.map(({ value }) => value ?? 0))));
  const band = (WIDTH - LEFT) / table.rows.length;
  const bar = (0.8 * band) / series.length;
  const round = (position: number): number => Math.round(position * 10) / 10;
  const x = (row: number): number => round(LEFT + band * (row + 0.5));
  const y = (value: number): number => round(BOTTOM - ((BOTTOM - TOP) * value) / ticks.at(-1)!);
  const line = (values: (number | null | undefined)[]): string =>
    values.flatMap((value, row) => (value == null ? [] : `${x(row)},${y(value)}`)).join(' ');
  const fitted = (text: string): string => {
    const room = Math.max(3, Math.floor(band / CHARACTER_WIDTH));
    return text.length > room
      ? `${Array.from(text)
          .slice(0, room - 1)
          .join('')}…`
      : text;
  };

  const marks = series.map(({ label, run, cells }, place) => {
    const points = cells.map((cell, row) => {
      const { value, low, high } = cell;
      if (value == null) return null;
      const title = markup`<title>${label}, ${table.rows[row][0].text}: ${withAside(cell)}</title>`;
      if (form === 'lines') return markup`<circle cx="${x(row)}" cy="${y(value)}" r="3">${title}</circle>`;
      const left = round(x(row) + bar * (place - series.length / 2));
      const whisker =
        low != null &&
        high != null &&
        markup`<path class="whisker" d="M${round(left + 0.45 * bar)} ${y(low)}V${y(high)}"/>`;
      return markup`<rect x="${left}" y="${y(value)}" width="${round(0.9 * bar)}" height="${round(BOTTOM - y(value))}">${title}</rect>${whisker}`;
    });
    const joined = form === 'lines' && markup`<polyline points="${line(cells.map(({ value }) => value))}"/>`;
    return markup`<g class="run${run % 10}">${joined}${points}</g>`;
  });
  return markup`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${table.title}">
${ticks.map((tick) => markup`<path class="grid" d="M${LEFT} ${y(tick)}H${WIDTH}"/><text x="${LEFT - 6}" y="${y(tick) + 4}" text-anchor="end">${count(tick)}</text>`)}
${table.rows.map(([{ text }], row) => markup`<text x="${x(row)}" y="${BOTTOM + 18}" text-anchor="middle">${fitted(text)}</text>`)}
<text x="${(LEFT + WIDTH) / 2}" y="${HEIGHT - 8}" text-anchor="middle">${table.columns[0].label}</text>
<text transform="translate(12 ${(TOP + BOTTOM) / 2}) rotate(-90)" text-anchor="middle">${measure}</text>
${guide && markup`<polyline class="guide" points="${line(guide.values)}"/>`}
${marks}
</svg>`;
}
