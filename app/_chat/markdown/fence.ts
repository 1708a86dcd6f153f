/** Quotation marks, list markers and indentation. */
export const containerPrefix = /^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*/

const fenceMarks = /^(?:`{3,}(?=[^`]*$)|~{3,})/

/** A block of code between two lines of backticks or tildes. */
export interface Fence {
  /** A line that would close it. */
  closing: string
  isClosedBy(line: string): boolean
  /** Whether the line is outside the quotation or list item that holds the code, and so ends both. */
  endsBefore(line: string): boolean
}

const withoutTabs = (text: string): string => text.replaceAll('\t', '    ')

export function fenceOpenedBy(line: string): Fence | undefined {
  const container = containerPrefix.exec(line)?.[0] ?? ''
  const marks = fenceMarks.exec(line.slice(container.length))?.[0]
  if (!marks) return undefined
  const isQuoted = container.includes('>')
  // Marks that are indented further, as in a docstring, are part of the code.
  const margin = isQuoted ? '[\\s>]*' : ` {0,${withoutTabs(container).length + 3}}`
  const end = new RegExp(`^${margin}${marks}${marks[0]}*\\s*$`)
  return {
    closing: container.replace(/[^\s>]/g, ' ') + marks,
    isClosedBy: (next) => end.test(withoutTabs(next)),
    endsBefore: (next) =>
      isQuoted ? !/^\s*>/.test(next) : /\S/.test(container) && /^\S/.test(next),
  }
}
