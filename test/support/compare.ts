import { expect } from 'vitest';

/** Short ways to drive Compare on the annotated example. `current` is asked each time, since a restart makes a new window. */
export function compareDriver(current) {
  const page = () => current().window.page;
  return {
    async press(keys) {
      for (const key of keys.split(' ')) await page().keyboard.press(key);
    },
    type: (text) => page().keyboard.type(text),
    opened: (key) => page().locator(`article[data-question="${key}"]`).waitFor(),
    stored: (key) => expect.poll(() => current().example.on(key, 'get')),
  };
}
