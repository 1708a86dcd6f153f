import type { Part, PastedPicture } from '../blocks.ts'
import { isImage } from '../format-of.ts'
import type { Opening } from '../formats/opening.ts'
import { renderParts } from '../rendering/render.ts'
import { toSkip } from '../skipped.ts'
import { ocrLanguages } from './languages.ts'
import { type Page, type PageFault, UnreadPages } from './unread-pages.ts'

interface Placed {
  picture: PastedPicture
  part: Part
  /** The slide, or in a document the picture itself, as a warning names it. */
  page: Page
  /** Whether its slide or document has no text. */
  standsAlone: boolean
}

interface Look {
  bytes: Buffer
  showsText: boolean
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

  const isOff = ocrLanguages().length === 0
  const total = isOff ? 0 : Math.min(wanted.length, Math.floor(opening.limits.ocrPages ?? Infinity))
  const outcomes = new Map<string, Outcome>()
  const added = new Map(parts.map((part): [Part, Part[]] => [part, []]))
  const faults: { page: Page; siblings: Part[]; problem: Problem }[] = []
  for (const [done, { picture, part, page, bytes }] of wanted.entries()) {
    if (done >= total) {
      unread.add(page, isOff ? 'ocr-off' : 'ocr-limit')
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
  const isEmpty = !all.some(hasText) && opening.attachments.length === 0
  const refusal = isEmpty && unread.refusal()
  if (refusal) throw refusal
  unread.report(opening)
  return all
}

function picturesOf(part: Part): Placed[] {
  if (!part.pictures?.length) return []
  const standsAlone = !hasText(part)
  const slide = Number(part.metadata.slide_number)
  return part.pictures.map((picture, index) => ({
    picture,
    part,
    page: { number: slide || index + 1, hasText: Boolean(slide) && !standsAlone },
    standsAlone,
  }))
}

/** Block by block, since the first one usually settles it. */
function hasText({ blocks }: Part): boolean {
  return blocks.some((block) =>
    renderParts([{ metadata: {}, blocks: [block] }]).some(({ text }) => text?.trim()),
  )
}

/** Those that seem to show text, and all that stand alone. Reports any that cannot be looked at. */
async function worthReading(
  placed: Placed[],
  unread: UnreadPages,
  opening: Opening,
): Promise<(Placed & Look)[]> {
  const wanted: (Placed & Look)[] = []
  const looks = new Map<string, Promise<Look>>()
  for (const each of placed) {
    const { picture, page, standsAlone } = each
    if (!isImage(picture.name)) {
      unread.add(page, 'format')
      continue
    }
    const looking = looks.get(picture.name) ?? lookAt(picture, opening)
    looks.set(picture.name, looking)
    try {
      const look = await looking
      if (look.showsText || standsAlone) wanted.push({ ...each, ...look })
    } catch (error) {
      unread.add(page, 'damaged', toSkip(error).message)
    }
  }
  return wanted
}

async function lookAt(picture: PastedPicture, opening: Opening): Promise<Look> {
  const { imageShowsText } = await import('./read-image.ts')
  const bytes = picture.open()
  return { bytes, showsText: await imageShowsText(bytes, opening) }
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
