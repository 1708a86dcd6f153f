/** Cuts a text to `length` characters, and marks the cut. It leaves no half of an emoji behind. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text
  return `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…`
}
