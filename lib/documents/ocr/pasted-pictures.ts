import type { Part, PastedPicture } from '../blocks.ts'
import type { Opening } from '../formats/opening.ts'
import { renderParts } from '../render.ts'
import { toSkip } from '../skipped.ts'
import { ocrLanguages } from './languages.ts'
import { type Page, type PageFault, UnreadPages } from './unread-pages.ts'

/** With less text than this, a slide or a document is mostly its pictures. */
const mostInCaption = 200
const readable = /\.(png|jpe?g|tiff?|bmp|gif|webp)$/i

interface Placed {
  picture: PastedPicture
  part: Part
  /** The slide, or in a document the picture itself, as a warning names it. */
  page: Page
  isMainContent: boolean
}

type Problem = [fault: PageFault, reason?: string]

interface Outcome {
  parts: Part[]
  problem?: Problem
}

/** Puts after each slide or document a part for every picture in it that shows text. */
export async function withPicturesRead(parts: Part[], opening: Opening): Promise<Part[]> {
  const placed = parts.flatMap(picturesOf)
  if (placed.length === 0) return parts
  const isDeck = parts[0]?.metadata.slide_number !== undefined
  const unread = new UnreadPages(isDeck ? 'Slide' : 'Picture')
  const wanted = await worthReading(placed, unread, opening)

  const total = Math.min(wanted.length, Math.floor(opening.limits.ocrPages ?? Infinity))
  const outcomes = new Map<string, Outcome>()
  const added = new Map(parts.map((part): [Part, Part[]] => [part, []]))
  const faults: { page: Page; siblings: Part[]; problem: Problem }[] = []
  for (const [done, { picture, part, page, bytes }] of wanted.entries()) {
    if (done >= total) {
      unread.add(page, 'ocr-limit')
      continue
    }
    opening.progress(done, total)
    const outcome = outcomes.get(picture.name) ?? (await read(bytes, opening))
    outcomes.set(picture.name, outcome)
    const siblings = added.get(part) ?? []
    for (const { blocks } of outcome.parts)
      siblings.push({ metadata: { ...part.metadata, ocr: true }, blocks })
    const { problem } = outcome
    if (problem) faults.push({ page, siblings: isDeck ? siblings : outcome.parts, problem })
  }
  // Only now is it known whether another picture on the same slide has given text.
  for (const { page, siblings, problem } of faults)
    unread.add({ ...page, hasText: page.hasText || siblings.length > 0 }, ...problem)
  if (total > 0) opening.progress(total, total)

  const all = [...added].flat(2)
  const isEmpty = all.every((part) => lengthOf(part) === 0) && opening.attachments.length === 0
  const refusal = isEmpty && unread.refusal()
  if (refusal) throw refusal
  unread.report(opening)
  return all
}

function picturesOf(part: Part): Placed[] {
  if (!part.pictures?.length) return []
  const length = lengthOf(part)
  const slide = Number(part.metadata.slide_number)
  return part.pictures.map((picture, index) => ({
    picture,
    part,
    page: { number: slide || index + 1, hasText: Boolean(slide) && length > 0 },
    isMainContent: length < mostInCaption,
  }))
}

function lengthOf(part: Part): number {
  return renderParts([part]).reduce((sum, { text = '' }) => sum + text.trim().length, 0)
}

/** Those that seem to show text, and all that stand alone. One that cannot be looked at may be reported. */
async function worthReading(
  placed: Placed[],
  unread: UnreadPages,
  opening: Opening,
): Promise<(Placed & { bytes: Buffer })[]> {
  const wanted: (Placed & { bytes: Buffer })[] = []
  const looked = new Map<string, Promise<{ bytes: Buffer; hasText: boolean }>>()
  const look = async (picture: PastedPicture): Promise<{ bytes: Buffer; hasText: boolean }> => {
    const { imageShowsText } = await import('./read-image.ts')
    const bytes = picture.open()
    return { bytes, hasText: await imageShowsText(bytes, opening) }
  }
  for (const each of placed) {
    const { picture, part, page, isMainContent } = each
    if (ocrLanguages().length === 0 || !readable.test(picture.name)) {
      if (isMainContent) unread.add(page, readable.test(picture.name) ? 'ocr-off' : 'format')
      continue
    }
    try {
      if (!looked.has(picture.name)) looked.set(picture.name, look(picture))
      const { bytes, hasText } = await looked.get(picture.name)!
      if (hasText || (isMainContent && lengthOf(part) === 0)) wanted.push({ ...each, bytes })
    } catch (error) {
      if (isMainContent) unread.add(page, 'damaged', toSkip(error).message)
    }
  }
  return wanted
}

async function read(bytes: Buffer, { limits }: Opening): Promise<Outcome> {
  const { readImage } = await import('./read-image.ts')
  const outcome: Outcome = { parts: [] }
  const warn = (): void => void (outcome.problem = ['doubtful'])
  try {
    outcome.parts = await readImage(bytes, { limits, warn, progress() {} })
  } catch (error) {
    outcome.problem = ['illegible', toSkip(error).message]
  }
  return outcome
}
