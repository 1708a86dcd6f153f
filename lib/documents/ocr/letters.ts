import {
  centreOf,
  median,
  type Point,
  rotation,
  transform,
} from '../formats/pdf/layout/geometry.ts'
import { type Blob, blobsOf } from './blobs.ts'
import type { Picture } from './picture.ts'

/** What the shapes of a picture's letters say, before any is read. */
export interface Lettering {
  centres: Point[]
  /** The height of a usual letter, in pixels. */
  size: number
  /** By how many degrees its lines are turned clockwise from level or upright. */
  skew: number
  /** Whether lines seem to run down the picture. */
  isSideways: boolean
}

export const inkGrey = 160
const mostSkew = 20
const mostSampled = 4000

/** The blobs that are neither specks nor lines. */
export function marksIn(picture: Picture): Blob[] {
  const smallest = Math.max(4, Math.max(picture.width, picture.height) / 500)
  return blobsOf(picture, 0, inkGrey).filter(({ left, top, right, bottom }) => {
    const [shorter, longer] = [
      Math.min(right - left, bottom - top),
      Math.max(right - left, bottom - top),
    ]
    return longer >= smallest && longer < shorter * 10
  })
}

export function letteringOf(marks: Blob[]): Lettering {
  const usual = median(
    marks.map(({ left, top, right, bottom }) => Math.max(right - left, bottom - top)),
  )
  const letters = marks.filter(
    ({ left, top, right, bottom }) => Math.min(right - left, bottom - top) < usual * 3,
  )
  const centres = letters.slice(0, mostSampled).map(centreOf)

  const alignment = (degrees: number): number => alignmentOf(centres, degrees, usual / 3)
  const bestNear = (middle: number, reach: number, step: number): number => {
    const angles = Array.from(
      { length: 2 * Math.round(reach / step) + 1 },
      (_, at) => middle - reach + at * step,
    )
    const scores = angles.map(alignment)
    return angles[scores.indexOf(Math.max(...scores))] ?? middle
  }
  const [level = 0, upright = 90] = [0, 90].map((axis) => {
    const best = centres.length < 12 ? axis : bestNear(bestNear(axis, mostSkew, 0.5), 0.5, 0.05)
    // Turning blurs, so it must be worth it.
    return alignment(best) > alignment(axis) * 1.08 ? best : axis
  })
  const isSideways = alignment(upright) > alignment(level) * 1.15
  const heightOf = (blob: Blob): number =>
    isSideways ? blob.right - blob.left : blob.bottom - blob.top
  return {
    centres,
    size: median(letters.map(heightOf)),
    skew: isSideways ? upright - 90 : level,
    isSideways,
  }
}

/** How much more the points crowd into lines of this direction than into the strips beside them. */
function alignmentOf(points: Point[], degrees: number, thickness: number): number {
  const level = rotation(-degrees)
  const counts = new Map<number, number>()
  for (const { x, y } of points) {
    const place = transform(level, x, y).y / thickness
    const strip = Math.floor(place)
    counts.set(strip, (counts.get(strip) ?? 0) + 1 - (place - strip))
    counts.set(strip + 1, (counts.get(strip + 1) ?? 0) + place - strip)
  }
  return [...counts].reduce(
    (sum, [strip, count]) => sum + (count - (counts.get(strip + 3) ?? 0)) ** 2,
    0,
  )
}
