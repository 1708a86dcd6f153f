import { posix } from 'node:path'
import { type Archive, resolveLink } from '../archive.ts'
import { addressOf } from '../inline/fields.ts'
import { childrenOf, type Element, findAll } from '../markup.ts'

interface Relationship {
  /** The last word of its type, such as `slide`, which strict and transitional files share. */
  type: string
  target: string
  isExternal: boolean
}

/** What a part of an Office file links to. The file's own links are those of the part `''`. */
export class Relationships {
  readonly archive: Archive
  readonly #part: string
  readonly #byId = new Map<string | undefined, Relationship>()

  constructor(archive: Archive, part: string) {
    this.archive = archive
    this.#part = part
    const list = archive.xml(
      posix.join(posix.dirname(part), '_rels', `${posix.basename(part)}.rels`),
    )
    for (const { attributes } of findAll(list, 'Relationship')) {
      const { Id = '', Type = '', Target: target = '', TargetMode } = attributes
      this.#byId.set(Id, {
        type: posix.basename(Type),
        target,
        isExternal: TargetMode === 'External',
      })
    }
  }

  part(id: string | undefined): string | undefined {
    const link = this.#byId.get(id)
    return link && !link.isExternal ? resolveLink(this.#part, link.target) : undefined
  }

  bytes(id: string | undefined): Buffer | undefined {
    return this.archive.get(this.part(id))
  }

  /** Where a hyperlink leads, if that is outside the file. */
  address(id: string | undefined, anchor?: string): string | undefined {
    const link = this.#byId.get(id)
    return link?.isExternal ? addressOf(link.target, anchor) : undefined
  }

  partsOfType(type: string): string[] {
    return [...this.#byId].flatMap(([id, link]) => (link.type === type && this.part(id)) || [])
  }

  /** The first part of a type, parsed. It is empty if there is none. */
  xmlOfType(type: string): Element {
    return this.archive.xml(this.partsOfType(type)[0])
  }
}

/** Text boxes, equations and new charts are stored twice, once for older versions of Office. */
export function preferredVersion(alternatives: Element): Element | undefined {
  const versions = childrenOf(alternatives)
  const isReadable = (version: Element): boolean =>
    findAll(version, 't', 'chart', 'oleObj').length > 0
  return versions.find(isReadable) ?? versions.at(-1)
}
