import type { Block, Part } from '../../blocks.ts'
import type { Archive } from '../archive.ts'
import type { EmbeddedObjects } from '../embedded-objects.ts'
import { childOf, childrenOf, type Element, findAll } from '../markup.ts'
import { type Box, boxAt, groupOf, type Shape, slidePart } from '../slide.ts'
import { parseXml } from '../xml.ts'
import { graphicBlocks, picturesIn, shapeText } from './drawing.ts'
import { preferredVersion, Relationships } from './relationships.ts'

/** The placeholders of a slide's layout, and then those of its master. */
type Templates = Element[][]

interface Slide {
  links: Relationships
  templates: Templates
  objects: EmbeddedObjects
}

/** Part names say nothing of a slide's place or of whose notes are whose: relationships do. */
export function readPptx(archive: Archive, main: string, objects: EmbeddedObjects): Part[] {
  const deck = new Relationships(archive, main)
  const entries = findAll(
    childOf(parseXml(archive.require(main)), 'presentation', 'sldIdLst'),
    'sldId',
  )
  const layouts = new Map<string, Templates>()
  const templatesOf = (layout = ''): Templates => {
    const templates =
      layouts.get(layout) ??
      [archive.xml(layout), new Relationships(archive, layout).xmlOfType('slideMaster')].map(
        (part) => findAll(part, 'sp').filter(placeholderOf),
      )
    layouts.set(layout, templates)
    return templates
  }

  return entries.map((entry, index) => {
    const part = deck.part(entry.attributes.id)
    const links = new Relationships(archive, part ?? '')
    if (links.partsOfType('control').length > 0) objects.leaveOutControl()
    const templates = templatesOf(links.partsOfType('slideLayout')[0])
    const content = parseXml(archive.require(part))
    const shapes = shapesIn(content, { links, templates, objects })
    const notes = links.partsOfType('notesSlide').flatMap((page) => notesIn(archive, page))
    return { ...slidePart(index, shapes, notes), pictures: picturesIn(content, links) }
  })
}

function notesIn(archive: Archive, part: string): Block[] {
  const links = new Relationships(archive, part)
  return findAll(archive.xml(part), 'sp')
    .filter((shape) => !/^(sldNum|dt|hdr|ftr)$/.test(placeholderOf(shape)?.type ?? ''))
    .flatMap((shape) => shapeText(shape, links))
}

function shapesIn(parent: Element | undefined, slide: Slide): Shape[] {
  return findAll(parent, 'sp', 'grpSp', 'graphicFrame', 'AlternateContent').flatMap(
    (shape): Shape | Shape[] => {
      if (shape.name === 'AlternateContent') return shapesIn(preferredVersion(shape), slide)
      if (shape.name === 'grpSp') {
        const group = groupOf(shapesIn(shape, slide))
        return { ...group, box: boxOf(shape) ?? group.box }
      }
      const type = placeholderOf(shape)?.type ?? ''
      if (type === 'sldNum' || type === 'dt') return []
      const lineage = [shape, ...inheritedBy(shape, slide.templates)]
      const listStyles = lineage.map((each) => childOf(each, 'txBody', 'lstStyle'))
      return {
        blocks:
          shape.name === 'sp' ? shapeText(shape, slide.links, listStyles) : framed(shape, slide),
        box: lineage.map(boxOf).find(Boolean),
        isTitle: type === 'title' || type === 'ctrTitle',
      }
    },
  )
}

function framed(frame: Element, { links, objects }: Slide): Block[] {
  const [graphic] = findAll(frame, 'tbl', 'chart', 'relIds', 'oleObj')
  if (graphic?.name !== 'oleObj') return graphic ? graphicBlocks(graphic, links) : []
  return objects.blocksOf(links.bytes(graphic.attributes.id))
}

/** A placeholder that was never moved has its place in the layout, or else in the master. */
function inheritedBy(shape: Element, [layout = [], master = []]: Templates): Element[] {
  const own = placeholderOf(shape)
  if (!own) return []
  const inLayout = layout.find((each) => (placeholderOf(each)?.idx ?? '0') === (own.idx ?? '0'))
  const inMaster = master.find((each) => placeholderOf(each)?.type === (own.type ?? 'body'))
  return [inLayout, inMaster].filter((each) => each !== undefined)
}

function placeholderOf(shape: Element): Element['attributes'] | undefined {
  return childOf(childrenOf(shape)[0], 'nvPr', 'ph')?.attributes
}

function boxOf(shape: Element): Box | undefined {
  const place = childOf(childOf(shape, 'spPr') ?? childOf(shape, 'grpSpPr') ?? shape, 'xfrm')
  const { x, y } = childOf(place, 'off')?.attributes ?? {}
  const { cx, cy } = childOf(place, 'ext')?.attributes ?? {}
  return place && boxAt(Number(x), Number(y), Number(cx), Number(cy))
}
