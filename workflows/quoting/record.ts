import { inertText } from './inert-text.ts'

interface Field {
  /** None for a line that continues a value, or that an excerpt has cut. */
  name?: string
  value: string
}

const headings = ['question', 'title', 'name', 'subject', 'heading']
const bodies = ['answer', 'text', 'content', 'body', 'description', 'summary']

/**
 * The `field: value` lines of a JSON record as a person would write them: its title, its prose,
 * and then a list of the rest. An id is left out unless it was asked for.
 */
export function fromRecord(text: string, query: string): string[] {
  const fields = fieldsOf(text)
  const named = (names: string[]): Field | undefined =>
    fields.find(({ name = '' }) => names.includes(name.toLowerCase()))
  const [heading, body] = [named(headings), named(bodies)]
  const isNoise = ({ name = '', value }: Field): boolean =>
    /^_?(id|uuid)$/i.test(name) &&
    Boolean(heading ?? body) &&
    !/\b(id|uuid)s?\b/i.test(query) &&
    !(/\d/.test(value) && query.toLowerCase().includes(value.toLowerCase()))

  const prose = fields.filter((field) => field === body || !field.name)
  const others = fields.filter(
    (field) => field !== heading && !prose.includes(field) && !isNoise(field),
  )
  return [
    ...(heading ? [`**${inertText(heading.value)}**`, ''] : []),
    ...prose.flatMap(({ value }) => [...value.split('\n').map(inertText), '']),
    ...others.map(({ name = '', value }) => `- ${inertText(`${labelOf(name)}: ${value}`)}`),
  ]
}

function fieldsOf(text: string): Field[] {
  const fields: Field[] = []
  for (const line of text.split(/\r\n?|\n/)) {
    const [, name, value = ''] = /^(?:… )?([^\s:][^:]{0,79}): (.*\S.*)$/.exec(line) ?? []
    const last = fields.at(-1)
    if (name) fields.push({ name, value })
    else if (last) last.value += `\n${line}`
    else fields.push({ value: line })
  }
  return fields
}

/** `product.list_price` and `product.listPrice` both become "Product list price". */
function labelOf(name: string): string {
  const words = name
    .replace(/[._]+/g, ' ')
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
    .trim()
  return words.charAt(0).toUpperCase() + words.slice(1)
}
