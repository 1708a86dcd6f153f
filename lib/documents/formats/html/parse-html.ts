import { Parser } from 'htmlparser2'
import { deepestNesting, type Element, elementOf } from '../markup.ts'

export function parseHtml(source: string): Element {
  const root = elementOf('')
  const open = [root]
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const element = { name: name.slice(name.indexOf(':') + 1), attributes, children: [] }
        open[Math.min(open.length - 1, deepestNesting)]?.children.push(element)
        open.push(element)
      },
      ontext: (text) => open.at(-1)?.children.push(text),
      onclosetag: () => open.length > 1 && open.pop(),
    },
    { recognizeSelfClosing: true },
  )
  parser.end(source)
  return root
}
