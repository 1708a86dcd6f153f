import type { Box } from '../formats/pdf/layout/geometry.ts'
import type { Picture } from './picture.ts'

/** Pixels side by side in row `y`, from `left` to just before `right`. */
export interface PixelRun {
  y: number
  left: number
  right: number
}

/** Pixels that touch. Its runs are in the order of rows. */
export interface Blob extends Box {
  runs: PixelRun[]
  area: number
}

/** The blobs of pixels from grey `darkest` to `lightest`, in runs at least `shortest` long. */
export function blobsOf(
  { pixels, width, height }: Picture,
  darkest: number,
  lightest: number,
  shortest = 1,
): Blob[] {
  const runs: PixelRun[] = []
  const parents: number[] = []
  const rootOf = (index: number): number => {
    let root = index
    while (parents[root] !== root) root = parents[root] = parents[parents[root] ?? 0] ?? 0
    return root
  }

  for (let y = 0, above = 0; y < height; y += 1) {
    const firstOfRow = runs.length
    for (let x = 0, left = 0; x <= width; x += 1) {
      const grey = x < width ? (pixels[y * width + x] ?? -1) : -1
      if (grey >= darkest && grey <= lightest) continue
      if (x - left >= shortest) {
        const index = runs.push({ y, left, right: x }) - 1
        parents.push(index)
        while (above < firstOfRow && (runs[above]?.right ?? 0) < left) above += 1
        for (let other = above; other < firstOfRow && (runs[other]?.left ?? 0) <= x; other += 1) {
          parents[rootOf(index)] = rootOf(other)
        }
      }
      left = x + 1
    }
    above = firstOfRow
  }

  const blobs = new Map<number, Blob>()
  for (const [index, run] of runs.entries()) {
    const { y, left, right } = run
    const blob = blobs.get(rootOf(index)) ?? { left, right, top: y, bottom: y, runs: [], area: 0 }
    blob.left = Math.min(blob.left, left)
    blob.right = Math.max(blob.right, right)
    blob.bottom = y + 1
    blob.area += right - left
    blob.runs.push(run)
    blobs.set(rootOf(index), blob)
  }
  return [...blobs.values()]
}

export function pixelsIn({ pixels, width }: Picture, { y, left, right }: PixelRun): Uint8Array {
  return pixels.subarray(y * width + left, y * width + right)
}

export function erase(picture: Picture, runs: PixelRun[]): void {
  for (const run of runs) pixelsIn(picture, run).fill(255)
}
