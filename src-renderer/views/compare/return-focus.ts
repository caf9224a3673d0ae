import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';

/**
 * Hands the focus back once a control has done its job, since it would take the next keys for itself: a button or
 * menu that the mouse used, and the query after Enter. One that the keyboard reached keeps it.
 */
export const returnFocus =
  (giveBack: () => void): Attachment<HTMLElement> =>
  (screen) => {
    let byMouse = false;

    function afterMouse(controls: string): void {
      const focused = document.activeElement;
      if (byMouse && focused?.matches(controls) && !focused.closest('dialog, [popover], [popovertarget]')) giveBack();
    }

    function afterQuery({ key, target, isComposing }: KeyboardEvent): void {
      byMouse = false;
      const query = target instanceof Element && target.closest('[data-find]:not([aria-activedescendant])');
      if (key === 'Enter' && query && !isComposing)
        requestAnimationFrame(() => query.ariaInvalid !== 'true' && giveBack());
    }

    const stops = [
      on(screen, 'pointerdown', () => (byMouse = true)),
      on(screen, 'keydown', afterQuery, { capture: true }),
      on(window, 'click', () => afterMouse('.screen :is(button, [type=checkbox])')),
      on(window, 'change', () => afterMouse('.screen select')),
    ];
    return () => stops.forEach((stop) => stop());
  };
