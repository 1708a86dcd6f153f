/** A field that should be text, from a server that may have put anything there. */
export function textOrEmpty(value: unknown): string {
  return typeof value === 'string' ? value : ''
}
