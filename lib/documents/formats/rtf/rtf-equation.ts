import { officeEquation } from '../inline/equations.ts'
import { type Element, elementOf } from '../markup.ts'
import type { Encoding, RtfCharacters } from './rtf-characters.ts'
import { type Group, purposeOf, wordIn } from './rtf-groups.ts'

/** RTF stores the elements of a Word equation as groups, each with an `m` before its name. */
export function rtfEquation(math: Group, characters: RtfCharacters, state: Encoding): string {
  const elementsOf = (group: Group): Element[] => {
    const purpose = purposeOf(group)
    if (purpose === 'mmathPict') return []
    const name = purpose.startsWith('m') ? purpose.slice(1) : ''
    const groups = group.filter((token) => Array.isArray(token))
    if (name === 'r' || wordIn(group, 'mr'))
      return [elementOf('t', [characters.plainText(group, state)])]
    const children = groups.flatMap(elementsOf)
    const val = characters
      .plainText(
        group.filter((token) => !Array.isArray(token)),
        state,
      )
      .trim()
    if (val && children.length === 0) children.push(elementOf('t', [val]))
    return name ? [{ name, attributes: { val }, children }] : children
  }
  return officeEquation(elementOf('', elementsOf(math)))
}
