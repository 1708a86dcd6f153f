import { areaOf } from '../formats/pdf/layout/geometry.ts'
import { type Blob, blobsOf, erase, type PixelRun, pixelsIn } from './blobs.ts'
import { greyAt, type Picture, resized } from './picture.ts'

/** The least difference in grey between letters and what they stand on. */
const leastContrast = 45

/** Makes all text dark on white, whatever light it was seen in and whatever it stands on. */
export async function blackOnWhite(given: Picture): Promise<Picture> {
  const picture = { ...given, pixels: Uint8Array.from(given.pixels) }
  invertPanels(picture)
  const { pixels } = picture
  const paper = await paperOf(picture)
  for (let at = 0; at < pixels.length; at += 1) {
    pixels[at] = Math.min(255, ((pixels[at] ?? 0) * 255) / Math.max(1, paper.pixels[at] ?? 0))
  }
  // Faded print is darkened, but the grain of an empty sheet is not.
  const ink = greyAt(
    pixels.filter((grey) => grey < 255 - leastContrast),
    0.1,
  )
  if (ink > 60) pixels.set(pixels.map((grey) => Math.max(0, ((grey - ink) * 255) / (255 - ink))))
  return picture
}

/** Rubs out what is far smaller than a full stop, and would be read as one. */
export function removeSpecks(picture: Picture, letterSize: number): void {
  for (const { area, runs } of blobsOf(picture, 0, 215)) {
    if (area <= (letterSize / 10) ** 2) erase(picture, runs)
  }
}

/** Turns light text on a dark ground around: a dark screen, a button, the header of a table. */
function invertPanels(picture: Picture): void {
  const { pixels, width } = picture
  const threshold = Math.round(greyAt(pixels, 0.9995) * 0.72)
  const panels = blobsOf(picture, 0, threshold).filter((blob) => {
    const isSolid =
      blob.area > areaOf(blob) * 0.6 && blob.right - blob.left > (blob.bottom - blob.top) * 0.9
    return blob.bottom - blob.top > 11 && (isSolid || blob.area > pixels.length / 30)
  })
  if (panels.length === 0) return
  // Paper inside a dark frame is large, and has more holes side by side than any letter.
  const isPaper = new Uint8Array(pixels.length)
  for (const light of blobsOf(picture, threshold + 1, 255)) {
    if (light.area < Math.max(3000, pixels.length / 100)) continue
    const holes = holesIn(light)
    const isWrittenOn = holes.some(({ y }, at) => holes[at + 4]?.y === y)
    if (!isWrittenOn && light.area < pixels.length / 8) continue
    for (const { y, left, right } of light.runs)
      isPaper.fill(1, y * width + left, y * width + right)
  }

  for (const panel of panels) {
    const holes = holesIn(panel).filter(
      (hole) => !pixelsIn({ ...picture, pixels: isPaper }, hole).includes(1),
    )
    const area = holes.reduce((sum, { left, right }) => sum + right - left, 0)
    const ground = greyIn(picture, panel.runs, 0.5)
    const letters = greyIn(picture, holes, 0.8)
    const holesInRow = holes.length / new Set(holes.map(({ y }) => y)).size
    if (!(holesInRow > 2.5) || area > panel.area * 0.6 || letters < ground + leastContrast) continue
    // A shadow has ink in it that is darker still.
    if (ground - greyIn(picture, panel.runs, 0.08) > (letters - ground) * 0.4) continue
    for (const run of [...panel.runs, ...holes]) {
      const row = pixelsIn(picture, run)
      row.set(
        row.map((grey) => Math.max(0, 255 - (Math.abs(grey - ground) * 255) / (letters - ground))),
      )
    }
  }
}

function holesIn({ runs }: Blob): PixelRun[] {
  return runs.flatMap(({ y, left }, at) => {
    const previous = runs[at - 1]
    return previous?.y === y ? [{ y, left: previous.right, right: left }] : []
  })
}

function greyIn(picture: Picture, runs: PixelRun[], share: number): number {
  return greyAt(Buffer.concat(runs.map((run) => pixelsIn(picture, run))), share)
}

/** How light the paper is in each place, under shadows and tints. */
function paperOf(picture: Picture): Promise<Picture> {
  const side = Math.max(16, Math.round(Math.max(picture.width, picture.height) / 40))
  const [width, height] = [Math.ceil(picture.width / side), Math.ceil(picture.height / side)]
  const tiles = Uint8Array.from({ length: width * height }, (_, at) => {
    const [left, top] = [(at % width) * side, Math.floor(at / width) * side]
    const rows = Array.from({ length: Math.min(side, picture.height - top) }, (_, down) => ({
      y: top + down,
      left,
      right: Math.min(picture.width, left + side),
    }))
    return greyIn(picture, rows, 0.7)
  })
  // A tile may lie inside a large letter, which is much darker than the tiles around it.
  const pixels = tiles.map((grey, at) => {
    const sides = [-1, 0, 1].filter(
      (step) => (at % width) + step >= 0 && (at % width) + step < width,
    )
    const around = [-width, 0, width].flatMap((down) =>
      sides.map((step) => tiles[at + down + step] ?? 0),
    )
    const lightest = Math.max(...around)
    return grey < lightest * 0.6 ? lightest : grey
  })
  return resized({ pixels, width, height }, picture.width, picture.height)
}
