import type { KeyboardEvent } from 'react'

/** Safari ends a composition before the key event, and marks that event only with this code. */
const inputMethodKeyCode = 229

export function isComposing(event: KeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.keyCode === inputMethodKeyCode
}

/** Enter submits a text area's form, unless it adds a line or confirms an input method's text. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return
  event.preventDefault()
  event.currentTarget.form?.requestSubmit()
}
