import { call } from '../api/index.ts';
import { colour } from './theme.svelte.ts';
import { toasts } from './toasts.svelte.ts';

/** Pixels of a saved image for each pixel of the page. */
export const EXPORT_SCALE = 2;

/** Saves a drawing as PNG, on the theme's background, where the user chooses. */
export async function saveImage(name: string, drawing: HTMLCanvasElement | OffscreenCanvas): Promise<void> {
  const image = new OffscreenCanvas(drawing.width, drawing.height);
  const context = image.getContext('2d')!;
  context.fillStyle = colour('--surface');
  context.fillRect(0, 0, image.width, image.height);
  context.drawImage(drawing, 0, 0);
  const png = new Uint8Array(await (await image.convertToBlob()).arrayBuffer());
  const path = await call('desktop.saveImage', { name, png });
  if (path) toasts.saved(path);
}
