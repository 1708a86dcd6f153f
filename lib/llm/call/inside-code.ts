/** Whether Markdown is inside code after `text`. Spans and fences have an odd number of backticks. */
export function isInsideCode(text: string, wasInside: boolean): boolean {
  let inside = wasInside
  for (let at = text.indexOf('`'); at !== -1; at = text.indexOf('`', at + 1)) inside = !inside
  return inside
}
