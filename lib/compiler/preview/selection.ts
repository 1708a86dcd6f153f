// Runs in the browser, both in the page and in a preview's frame.

/** Selected text, and what stands before it. The text is empty once nothing is selected. */
export interface Passage {
  text: string
  before: string
}

/** How much of what stands before a passage is kept. */
export const leadLength = 80

/** Gives nothing if the selection is not in `area`. */
export function selectedPassage(area: Node): Passage | undefined {
  const selection = getSelection()
  if (!selection?.rangeCount || !area.contains(selection.anchorNode)) return undefined
  const { startContainer, startOffset } = selection.getRangeAt(0)
  const lead = new Range()
  lead.setStart(area, 0)
  lead.setEnd(startContainer, startOffset)
  return { text: selection.toString().trim(), before: lead.toString().slice(-leadLength) }
}

/** A passage as the one text that a frame's report can hold. No page shows a NUL. */
export function detailOf({ before, text }: Passage): string {
  return `${before}\0${text}`
}

export function passageFrom(detail: string): Passage {
  const [before = '', text = ''] = detail.split('\0')
  return { before, text }
}
