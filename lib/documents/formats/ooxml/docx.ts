import { posix } from 'node:path'
import { type Block, paragraph, type Part, type Run } from '../../blocks.ts'
import type { Archive } from '../archive.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { type EdgedCell, tableFromEdges } from '../grid.ts'
import { readHtml } from '../html/html.ts'
import { officeEquation } from '../inline/equations.ts'
import { drawnBy, Fields, linkOf } from '../inline/fields.ts'
import { checkbox, shownIn } from '../inline/symbol-fonts.ts'
import { childOf, childrenOf, type Element, findAll, isOn, textOf, valueAt } from '../markup.ts'
import { distinctMargins, equationAfter, paragraphBlock } from '../paragraphs.ts'
import { parseXml } from '../xml.ts'
import { graphicBlocks, picturesIn } from './drawing.ts'
import { WordNumbering } from './docx-numbering.ts'
import { type RunStyle, WordStyles } from './docx-styles.ts'
import { preferredVersion, Relationships } from './relationships.ts'

interface WordFile {
  styles: WordStyles
  numbering: WordNumbering
  objects: EmbeddedObjects
  /** By the name and id of the element that refers to one. */
  notes: Map<string, Block[]>
}

/** A paragraph while it is read, with the text boxes, charts and notes that are anchored in it. */
interface Line {
  runs: Run[]
  anchored: Block[]
}

/** Tracked deletions, properties, and pronunciation guides. */
const unread = new Set(['del', 'moveFrom', 'pPr', 'rPr', 'sdtPr', 'sectPr', 'tcPr', 'rt'])
const characters = new Map(
  Object.entries({ tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' }),
)

/** Notes follow the paragraph that cites them, and page headers and footers come once, last. */
export function readDocx(archive: Archive, main: string, objects: EmbeddedObjects): Part[] {
  const links = new Relationships(archive, main)
  const file: WordFile = {
    styles: new WordStyles(links.xmlOfType('styles')),
    numbering: new WordNumbering(links.xmlOfType('numbering')),
    objects,
    notes: new Map(),
  }
  const storyIn = (part: string): Story => new Story(file, new Relationships(archive, part))

  for (const part of [...links.partsOfType('footnotes'), ...links.partsOfType('endnotes')]) {
    const story = storyIn(part)
    for (const note of findAll(archive.xml(part), 'footnote', 'endnote')) {
      file.notes.set(`${note.name}Reference ${note.attributes.id}`, story.blocks(note))
    }
  }
  const content = parseXml(archive.require(main))
  const body = new Story(file, links).blocks(content)
  const margins = [...links.partsOfType('header'), ...links.partsOfType('footer')].map((part) =>
    storyIn(part).blocks(archive.xml(part)),
  )
  const blocks = body.concat(distinctMargins(margins))
  return [{ metadata: {}, blocks, pictures: picturesIn(content, links) }]
}

/** The text of one part. A field may run over several of its paragraphs. */
class Story {
  readonly #file: WordFile
  readonly #links: Relationships
  readonly #fields = new Fields()

  constructor(file: WordFile, links: Relationships) {
    this.#file = file
    this.#links = links
  }

  blocks(parent: Element | undefined): Block[] {
    return childrenOf(parent).flatMap((element) => {
      if (element.name === 'p') return this.#paragraph(element)
      if (element.name === 'tbl') return this.#table(element)
      if (element.name === 'altChunk') return this.#imported(element)
      if (element.name === 'AlternateContent') return this.blocks(preferredVersion(element))
      return unread.has(element.name) ? [] : this.blocks(element)
    })
  }

  #paragraph(element: Element): Block[] {
    const properties = childOf(element, 'pPr')
    const style = this.#file.styles.ofParagraph(properties)
    const line: Line = { runs: [], anchored: [] }
    this.#inline(element, style.run, undefined, line)
    this.#fields.endInstructions()
    const mark = childOf(properties, 'rPr')
    const isGone =
      line.runs.length === 0 &&
      (childOf(mark, 'del') ||
        childOf(mark, 'moveFrom') ||
        childOf(properties, 'sectPr') ||
        isOn(childOf(mark, 'vanish')))
    if (isGone) return line.anchored
    const place = { level: style.level, ...this.#file.numbering.next(style) }
    return paragraphBlock(line.runs, place).concat(line.anchored)
  }

  #inline(
    parent: Element | undefined,
    style: RunStyle,
    link: string | undefined,
    line: Line,
  ): void {
    const add = (text: string | undefined): void => {
      if (!text || this.#fields.isInInstruction) return
      const { position, nudge, struck } = style
      line.runs.push({ text, position, nudge, struck, link: link ?? this.#fields.link })
    }
    const anchor = (blocks: Block[] = []): void =>
      void (line.anchored = line.anchored.concat(blocks))

    for (const element of parent?.children ?? []) {
      if (typeof element === 'string' || unread.has(element.name)) continue
      switch (element.name) {
        case 'r': {
          const own = this.#file.styles.ofRun(childOf(element, 'rPr'), style)
          if (!own.isHidden) this.#inline(element, own, link, line)
          else for (const mark of childrenOf(element, 'fldChar')) this.#fieldMark(mark)
          break
        }
        case 't':
          add(shownIn(textOf(element), style.font))
          break
        case 'sym':
          add(
            shownIn(
              String.fromCharCode(parseInt(element.attributes.char ?? '', 16) || 32),
              element.attributes.font,
            ),
          )
          break
        case 'hyperlink': {
          const { id, anchor: place } = element.attributes
          this.#inline(element, style, this.#links.address(id, place), line)
          break
        }
        case 'fldSimple': {
          const { instr = '' } = element.attributes
          if (findAll(element, 't', 'sym').length === 0) add(drawnBy(instr))
          this.#inline(element, style, linkOf(instr) ?? link, line)
          break
        }
        case 'fldChar': {
          const shown = this.#fieldMark(element)
          if (shown) line.runs.push({ text: shown })
          break
        }
        case 'instrText':
          this.#fields.instruct(textOf(element))
          break
        case 'oMath':
        case 'oMathPara':
          add(equationAfter(line.runs, officeEquation(element)))
          break
        case 'footnoteReference':
        case 'endnoteReference':
          anchor(this.#file.notes.get(`${element.name} ${element.attributes.id}`))
          break
        case 'txbxContent':
          anchor(this.blocks(element))
          break
        case 'chart':
        case 'relIds':
          anchor(graphicBlocks(element, this.#links))
          break
        case 'OLEObject': {
          const object = this.#file.objects.read(this.#links.bytes(element.attributes.id))
          if (typeof object === 'string') add(equationAfter(line.runs, object))
          else anchor(object)
          break
        }
        case 'control':
          this.#file.objects.leaveOutControl()
          break
        case 'AlternateContent':
          this.#inline(preferredVersion(element), style, link, line)
          break
        case 'sdt':
          if (childOf(element, 'sdtPr', 'checkbox'))
            add(checkbox(isOn(childOf(element, 'sdtPr', 'checkbox', 'checked'))))
          else this.#inline(element, style, link, line)
          break
        default:
          add(characters.get(element.name))
          this.#inline(element, style, link, line)
      }
    }
  }

  /** Gives what the field shows, if that is stored nowhere as text. */
  #fieldMark(mark: Element): string {
    const { fldCharType } = mark.attributes
    if (fldCharType === 'end') return this.#fields.end()
    if (fldCharType === 'separate') this.#fields.separate()
    else this.#fields.begin()
    const box = childOf(mark, 'ffData', 'checkBox')
    if (box) return checkbox(isOn(childOf(box, 'checked') ?? childOf(box, 'default')))
    const list = childOf(mark, 'ffData', 'ddList')
    const chosen = Number(valueAt(list, 'result') ?? valueAt(list, 'default') ?? 0)
    return childrenOf(list, 'listEntry')[chosen]?.attributes.val ?? ''
  }

  #table(table: Element): Block {
    const kept = findAll(table, 'tr').filter((row) => !childOf(row, 'trPr', 'del'))
    const rows = kept.map((row) => {
      let right = Number(valueAt(row, 'trPr', 'gridBefore')) || 0
      const cells = findAll(row, 'tc').map((cell): EdgedCell => {
        const properties = childOf(cell, 'tcPr')
        const continues = (merge: string): boolean =>
          childOf(properties, merge) !== undefined && valueAt(properties, merge) !== 'restart'
        const left = right
        right += Number(valueAt(properties, 'gridSpan')) || 1
        const joins = continues('vMerge') ? 'above' : continues('hMerge') ? 'left' : undefined
        return { blocks: this.blocks(cell), left, right, joins }
      })
      return { cells, isHeader: isOn(childOf(row, 'trPr', 'tblHeader')) }
    })
    return tableFromEdges(rows)
  }

  /** Report generators put HTML or another document into the file, for Word to convert when it opens. */
  #imported({ attributes }: Element): Block[] {
    const part = this.#links.part(attributes.id) ?? ''
    const bytes = this.#links.archive.require(part)
    if (/\.x?html?$/i.test(part)) return readHtml(bytes)
    return [paragraph(this.#file.objects.attach(posix.basename(part), bytes))]
  }
}
