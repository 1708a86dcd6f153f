import { centreOf } from '../formats/pdf/layout/geometry.ts'
import type { Stroke } from '../formats/pdf/layout/page-content.ts'
import { type Blob, blobsOf, pixelsIn } from './blobs.ts'
import type { Picture } from './picture.ts'

const ruleGrey = 225

/** Finds the borders of tables in an upright picture, and rubs them out, as they read as letters. */
export function takeRules(picture: Picture, letterSize: number): Stroke[] {
  const sideways = transposed(picture)
  const across = rulesIn(picture, letterSize * 5, letterSize)
  // The stem of a large letter is as long as a short border, but touches no other.
  const down = rulesIn(sideways, letterSize * 2.2, letterSize).filter(
    (rule) =>
      rule.right - rule.left > letterSize * 8 ||
      across.filter((other) => crosses(other, rule, letterSize / 3)).length > 1,
  )
  for (const rule of across) rubOut(rule, picture, (x, y) => y * picture.width + x)
  for (const rule of down) rubOut(rule, picture, (y, x) => y * picture.width + x)

  return [
    ...across.map((rule) => ({
      from: { x: rule.left, y: centreOf(rule).y },
      to: { x: rule.right, y: centreOf(rule).y },
    })),
    ...down.map((rule) => ({
      from: { x: centreOf(rule).y, y: rule.left },
      to: { x: centreOf(rule).y, y: rule.right },
    })),
  ]
}

function rulesIn(picture: Picture, shortest: number, letterSize: number): Blob[] {
  const shareOfInk = (y: number, { left, right }: Blob): number =>
    y < 0
      ? 0
      : pixelsIn(picture, { y, left, right }).filter((grey) => grey <= ruleGrey).length /
        (right - left)
  return blobsOf(picture, 0, ruleGrey, Math.round(shortest)).filter((blob) => {
    const isThin = blob.area / (blob.right - blob.left) < letterSize * 0.4
    // The feet of blurred letters run together too, but have the letters on top of them.
    return (
      isThin && Math.max(shareOfInk(blob.top - 3, blob), shareOfInk(blob.bottom + 2, blob)) < 0.55
    )
  })
}

/** `upright` is from the transposed picture. */
function crosses(level: Blob, upright: Blob, slack: number): boolean {
  const meets = (a: Blob, b: Blob): boolean => a.left - slack < b.bottom && a.right + slack > b.top
  return meets(level, upright) && meets(upright, level)
}

/** Leaves the strokes of letters that cross the rule. */
function rubOut(
  { runs }: Blob,
  { pixels }: Picture,
  indexOf: (along: number, beside: number) => number,
): void {
  const spans = new Map<number, [number, number]>()
  for (const { y, left, right } of runs) {
    for (let x = left; x < right; x += 1) spans.set(x, [spans.get(x)?.[0] ?? y, y])
  }
  const isInk = (along: number, beside: number): boolean =>
    (pixels[indexOf(along, beside)] ?? 255) < 128
  for (const [along, [first, last]] of spans) {
    if (isInk(along, first - 2) && isInk(along, last + 2)) continue
    for (let beside = first - 1; beside <= last + 1; beside += 1)
      pixels[indexOf(along, beside)] = 255
  }
}

function transposed({ pixels, width, height }: Picture): Picture {
  const turned = new Uint8Array(pixels.length)
  for (let y = 0; y < height; y += 1) {
    for (let x = 0; x < width; x += 1) turned[x * height + y] = pixels[y * width + x] ?? 255
  }
  return { pixels: turned, width: height, height: width }
}
