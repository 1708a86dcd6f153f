/** The editor has only "\n", which would make every line of a Windows file a change. */
export function withLineBreaksOf(original: string, typed: string): string {
  return original.includes('\r\n') && typed !== original ? typed.replace(/\r?\n/g, '\r\n') : typed
}
