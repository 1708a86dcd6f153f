import { checkbox } from '../inline/symbol-fonts.ts'
import type { Encoding, RtfCharacters } from './rtf-characters.ts'
import { type Group, groupsIn, wordIn } from './rtf-groups.ts'

/** What a checkbox or a drop-down list shows. Nothing for a text field, which stores its text. */
export function formFieldIn(
  field: Group,
  characters: RtfCharacters,
  state: Encoding,
): string | undefined {
  const [form] = groupsIn(field, 'formfield')
  const settings = form?.flatMap((token) => (Array.isArray(token) ? token : [token]))
  const valueOf = (name: string): number | undefined => wordIn(settings, name)?.value
  const result = valueOf('ffres') ?? 25
  const chosen = result === 25 ? (valueOf('ffdefres') ?? 0) : result
  if (valueOf('fftype') === 1) return checkbox(chosen === 1)
  const entry = groupsIn(form, 'ffl')[chosen]
  return entry && characters.plainText(entry, state)
}
