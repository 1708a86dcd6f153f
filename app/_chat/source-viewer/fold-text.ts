/** Only the letters and digits of a text, without case or accents, and where each came from. */
export interface FoldedText {
  letters: string
  offsets: number[]
}

/** Dropping everything else makes spacing, hyphens, ligatures and table rules irrelevant. */
export function foldText(text: string): FoldedText {
  const folds = new Map<string, string>()
  const pieces: string[] = []
  const offsets: number[] = []
  let offset = 0
  for (const character of text) {
    let folded = folds.get(character)
    if (folded === undefined) {
      folded = character
        .normalize('NFKD')
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]/gu, '')
      folds.set(character, folded)
    }
    if (folded) pieces.push(folded)
    for (let unit = 0; unit < folded.length; unit++) offsets.push(offset)
    offset += character.length
  }
  return { letters: pieces.join(''), offsets }
}
