import { dialog, type BrowserWindow } from 'electron';
import type { DesktopEvent } from '../contract/desktop.ts';
import { plural } from '../present/wording.ts';
import type { HostClient } from './host-client.ts';

const EDITS_LISTED = 8;

/** Holds back whatever would end the page or the host until the user's edits are on disk, or are given up. */
export class Leaving {
  readonly #window: BrowserWindow;
  readonly #host: () => HostClient;
  #hasPage = false;
  /** What the page will answer: a line for each edit that it could not save. */
  #answer: PromiseWithResolvers<string[]> | undefined;
  #giveUp: (() => void) | undefined;

  constructor(window: BrowserWindow, host: () => HostClient) {
    this.#window = window;
    this.#host = host;
    const { webContents } = window;
    const lostPage = (): void => {
      this.#hasPage = false;
      this.pageAnswers([]);
    };
    webContents.on('did-navigate', lostPage).on('render-process-gone', lostPage);
    webContents.on('did-finish-load', () => (this.#hasPage = webContents.getURL() !== 'about:blank'));
  }

  get isWaiting(): boolean {
    return this.#giveUp !== undefined;
  }

  pageAnswers(unsaved: string[]): void {
    this.#answer?.resolve(unsaved);
    this.#answer = undefined;
  }

  /** Has the page send what is being typed, and try again what failed. Gives what is still not saved after that. */
  async saveEdits(): Promise<string[]> {
    if (this.#hasPage && !this.#answer) {
      this.#answer = Promise.withResolvers();
      this.#window.webContents.send('event', { type: 'save' } satisfies DesktopEvent);
    }
    const unsaved = (await this.#answer?.promise) ?? [];
    // The page may have died after sending them.
    await this.#host().editsAnswered();
    return unsaved;
  }

  /** It waits however long saving takes. A user who asks again meanwhile may end the wait, which the first asker hears. */
  async ask(): Promise<'saved' | 'discard' | 'stay'> {
    if (this.#giveUp) {
      const detail = 'Spanwise goes on as soon as they are on disk.';
      if (this.#discards('Your edits are still being saved', detail, 'Keep Waiting')) this.#giveUp();
      return 'stay';
    }
    const givenUp = new Promise<null>((resolve) => (this.#giveUp = () => resolve(null)));
    const unsaved = await Promise.race([this.saveEdits(), givenUp]);
    this.#giveUp = undefined;
    if (unsaved === null) {
      this.#host().forgetEdits();
      return 'discard';
    }
    if (unsaved.length === 0) return 'saved';
    const listed = [...unsaved.slice(0, EDITS_LISTED), ...(unsaved.length > EDITS_LISTED ? ['…'] : [])];
    const message = `${plural(unsaved.length, 'edit')} not saved`;
    return this.#discards(message, listed.join('\n'), 'Keep Working') ? 'discard' : 'stay';
  }

  #discards(message: string, detail: string, stay: string): boolean {
    const buttons = [stay, 'Discard Edits'];
    return dialog.showMessageBoxSync(this.#window, { type: 'warning', message, detail, buttons, cancelId: 0 }) === 1;
  }
}
