import type { Box } from '../formats/pdf/layout/geometry.ts'
import type { PixelRun } from './blobs.ts'
import type { Picture } from './picture.ts'

// This file finds words by their shapes alone, and loads neither Tesseract nor sharp.

export const paperGrey = 215

/** Marks of one height side by side, with paper above and below, whether they run across or down. */
export function wordShapesIn(picture: Picture, marks: Box[]): Word[] {
  const level = wordsAmong(marks, (box) => box).filter((word) => isOnPaper(picture, word, false))
  const upright = wordsAmong(marks, flipped).filter((word) => isOnPaper(picture, word, true))
  return countOf(upright) > countOf(level) ? upright : level
}

interface Word {
  box: Box
  count: number
  size: number
}

/** `view` shows a box so that lines run across, and back again. */
function wordsAmong(marks: Box[], view: (box: Box) => Box): Word[] {
  const words: Word[] = []
  let open: (Word & { last: Box })[] = []
  for (const mark of marks.map(view).sort((a, b) => a.left - b.left)) {
    const height = mark.bottom - mark.top
    open = open.filter(({ box, size }) => mark.left - box.right < size * 1.2)
    const word = open.find(({ last, size }) => {
      const shared = Math.min(last.bottom, mark.bottom) - Math.max(last.top, mark.top)
      return shared > Math.min(size, height) * 0.6 && height < size * 2 && height > size / 2
    })
    if (word) {
      const { left, top, right, bottom } = word.box
      word.box = {
        left,
        top: Math.min(top, mark.top),
        right: Math.max(right, mark.right),
        bottom: Math.max(bottom, mark.bottom),
      }
      word.size += (height - word.size) / (word.count += 1)
      word.last = mark
    } else if (height > 4) {
      const started = { box: mark, last: mark, count: 1, size: height }
      open.push(started)
      words.push(started)
    }
  }
  return words.filter(({ count }) => count > 2).map((word) => ({ ...word, box: view(word.box) }))
}

function isOnPaper(picture: Picture, { box, size }: Word, isUpright: boolean): boolean {
  const reach = Math.max(2, size / 4)
  const within = shadesIn(picture, box)
  const around = shadesIn(picture, isUpright ? widened(box, reach, 0) : widened(box, 0, reach))
  return (
    around.paper - within.paper >= (around.all - within.all) * 0.85 &&
    within.ink > within.all * 0.05
  )
}

function shadesIn(picture: Picture, area: Box): { paper: number; ink: number; all: number } {
  let [paper, ink, all] = [0, 0, 0]
  for (const { y, left, right } of rowsIn(picture, area)) {
    for (let x = left; x < right; x += 1, all += 1) {
      const grey = picture.pixels[y * picture.width + x]!
      if (grey > paperGrey) paper += 1
      else if (grey < 110) ink += 1
    }
  }
  return { paper, ink, all }
}

export function countOf(words: Word[]): number {
  return words.reduce((sum, { count }) => sum + count, 0)
}

function flipped({ left, top, right, bottom }: Box): Box {
  return { left: top, top: left, right: bottom, bottom: right }
}

export function widened({ left, top, right, bottom }: Box, across: number, down: number): Box {
  const [x, y] = [Math.ceil(across), Math.ceil(down)]
  return { left: left - x, top: top - y, right: right + x, bottom: bottom + y }
}

export function rowsIn({ width, height }: Picture, { left, top, right, bottom }: Box): PixelRun[] {
  const first = Math.max(0, top)
  return Array.from({ length: Math.min(height, bottom) - first }, (_, at) => ({
    y: first + at,
    left: Math.max(0, left),
    right: Math.min(width, right),
  }))
}
