/** Whether a key press belongs to a text field or an open dialog, and so is no shortcut of the screen. */
export function isForField(event: KeyboardEvent): boolean {
  // The focus can have left a popover that Escape should still close.
  if (event.key === 'Escape' && document.querySelector('[popover]:not([popover=manual]):popover-open')) return true;
  const fields = 'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable], dialog, [popover]';
  return event.target instanceof Element && event.target.closest(fields) !== null;
}
