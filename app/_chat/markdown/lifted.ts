// Markdown's parser reads blocks first and knows no maths, so it takes `- 20` in a formula for a
// list and `|x|` for cells. What it must not read is therefore lifted out of the text before it
// runs. The stand-in is an autolink, which is one word to the parser and ends any bare URL.

import type { Nodes, Parent, PhrasingContent, Root } from 'mdast'
import { citationAt } from '../../../lib/protocol/citation.ts'
import { texOf } from './formula.ts'

function element(hName: string, hProperties: Record<string, string>, text = ''): PhrasingContent {
  const children = [{ type: 'text' as const, value: text }]
  return { type: 'emphasis', children, data: { hName, hProperties } }
}

const nodeMakers = {
  maths: (source) => element('code', { className: 'math-inline' }, texOf(source)),
  display: (source) => element('code', { className: 'math-display' }, texOf(source)),
  /** Typesetting half a formula would show a wrong one. */
  unfinished: (source) => element('code', {}, source),
  citation: (source) => element('data', { value: source }),
  text: (source) => ({ type: 'text', value: source }),
} satisfies Record<string, (source: string) => PhrasingContent>

export type LiftedKind = keyof typeof nodeMakers

const address = `lifted-(${Object.keys(nodeMakers).join('|')}):([a-z\\d.-]*)`
const wholeAddress = new RegExp(`^${address}$`, 'i')
const standIn = new RegExp(`<${address}>`, 'gi')
/** An image's description keeps only the text of a link. */
const standInOfAlt = new RegExp(address, 'gi')

/** The stand-in for `source`. It holds all that is needed to put it back. */
export function lift(kind: LiftedKind, source: string): string {
  return `<lifted-${kind}:${source.replace(/[^a-z\d]/gi, (mark) => `-${mark.charCodeAt(0)}.`)}>`
}

function sourceOf(encoded: string): string {
  return encoded.replace(/-(\d+)\./g, (_, code: string) => String.fromCharCode(Number(code)))
}

function restore(node: Nodes, previous: Nodes | undefined): Nodes {
  const [, kind = '', encoded = ''] = (node.type === 'link' && wholeAddress.exec(node.url)) || []
  if (kind in nodeMakers) {
    const source = sourceOf(encoded)
    // A number has a margin of its own, and a dropped citation must leave no gap.
    const takesSpace = kind === 'citation' && !citationAt(source, 0)?.fallback
    if (takesSpace && previous?.type === 'text') previous.value = previous.value.replace(/ $/, '')
    return nodeMakers[kind as LiftedKind](source)
  }
  // The parser has the last word on what is code, an address or a title: those are as written.
  for (const [field, value] of Object.entries(node)) {
    if (typeof value !== 'string' || node.type === 'text') continue
    const pattern = field === 'alt' ? standInOfAlt : standIn
    const written = value.replace(pattern, (_, _kind, each: string) => sourceOf(each))
    Object.assign(node, { [field]: written })
  }
  if ('children' in node) restoreChildren(node)
  return node
}

function restoreChildren(parent: Parent): void {
  const { children } = parent
  parent.children = children.map((child, index) =>
    restore(child, children[index - 1]),
  ) as Parent['children']
}

/** A remark plugin that puts back what was lifted, as the elements that show it. */
export function remarkLifted(): (tree: Root) => void {
  return restoreChildren
}
