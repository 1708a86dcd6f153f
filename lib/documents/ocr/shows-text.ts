import { marksIn } from './letters.ts'
import type { Picture } from './picture.ts'
import { countOf, wordShapesIn } from './word-shapes.ts'

/** A logo's name has fewer. */
const fewestLetters = 14

/** Judges by shapes alone, which costs a hundredth of reading. It changes the pixels that it is given. */
export function showsText(given: Picture): boolean {
  const picture = onWhite(given)
  return countOf(wordShapesIn(picture, marksIn(picture))) >= fewestLetters
}

/** Makes the commonest grey white, and all that differs from it dark: text may be light on dark. */
function onWhite({ pixels, width, height }: Picture): Picture {
  const counts = new Uint32Array(256)
  for (let at = 0; at < pixels.length; at += 7) counts[pixels[at]!]!++
  const ground = counts.indexOf(Math.max(...counts))
  const shown = Uint8Array.from(counts, (_, grey) => {
    const contrast = Math.abs(grey - ground) / Math.max(ground, 255 - ground)
    return Math.max(0, 255 - contrast * 300)
  })
  for (let at = 0; at < pixels.length; at += 1) pixels[at] = shown[pixels[at]!]!
  return { pixels, width, height }
}
