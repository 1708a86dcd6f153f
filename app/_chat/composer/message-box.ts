export const messageBoxId = 'message-box'

/** Except on a touch screen, where that would cover the chat with the keyboard. */
export function focusMessageBox(): void {
  if (!matchMedia('(pointer: coarse)').matches) document.getElementById(messageBoxId)?.focus()
}
