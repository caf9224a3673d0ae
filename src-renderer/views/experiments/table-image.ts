import { EXPORT_SCALE } from '../../state/save-image.ts';

const MARGIN = 12;
const TITLE_HEIGHT = 24;

/** Draws a table of plain text cells as the page lays it out, under a title. */
export function tableImage(table: HTMLTableElement, title: string): OffscreenCanvas {
  const whole = table.getBoundingClientRect();
  const width = whole.width + 2 * MARGIN;
  const height = whole.height + TITLE_HEIGHT + 2 * MARGIN;
  const image = new OffscreenCanvas(width * EXPORT_SCALE, height * EXPORT_SCALE);
  const context = image.getContext('2d')!;
  context.scale(EXPORT_SCALE, EXPORT_SCALE);
  Object.assign(context, { textAlign: 'center', textBaseline: 'middle' });
  const write = (text: string, style: CSSStyleDeclaration, box: DOMRect): void => {
    context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    context.fillStyle = style.color;
    context.fillText(text, box.x + box.width / 2, box.y + box.height / 2, box.width);
  };

  write(title, getComputedStyle(table), new DOMRect(MARGIN, MARGIN, whole.width, TITLE_HEIGHT));
  context.translate(MARGIN - whole.x, MARGIN + TITLE_HEIGHT - whole.y);
  for (const cell of table.querySelectorAll<HTMLElement>('th, td')) {
    const style = getComputedStyle(cell);
    const box = cell.getBoundingClientRect();
    context.fillStyle = style.backgroundColor;
    context.fillRect(box.x, box.y, box.width, box.height);
    write(cell.innerText, style, box);
  }
  return image;
}
