import { type Encoding, RtfCharacters } from './rtf-characters.ts'
import { type Group, isSkippable, isWord, purposeOf, wordIn } from './rtf-groups.ts'

/** Outlook keeps the HTML of a mail inside RTF, with `\htmlrtf` around what it added. */
export function wrappedHtml(document: Group): string | undefined {
  if (!wordIn(document, 'fromhtml')) return undefined
  const characters = new RtfCharacters(document)
  const htmlOf = (group: Group, inherited: Encoding & { isAdded?: boolean }): string => {
    const isTag = purposeOf(group) === 'htmltag'
    const isSkipped = isSkippable(group) || /^(font|color)tbl$/.test(purposeOf(group))
    if (isSkipped && !isTag) return ''
    const state = isTag ? { fallbackBytes: inherited.fallbackBytes } : { ...inherited }
    const pieces = group.map((token) => {
      if (Array.isArray(token)) return htmlOf(token, state)
      if (isWord(token) && token.name === 'htmlrtf') state.isAdded = token.value !== 0
      const text = isWord(token) && token.name === 'par' ? '\n' : characters.read(token, state)
      return state.isAdded ? '' : (text ?? '')
    })
    characters.endFallback()
    return pieces.join('')
  }
  return htmlOf(document, {})
}
