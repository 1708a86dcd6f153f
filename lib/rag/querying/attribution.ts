import type { ChatResponseChunk } from '../../llm/index.ts'
import { notify } from '../../llm/notify.ts'
import type { Passage } from './passages.ts'

export interface Sources {
  passages: readonly Passage[]
  question: string
}

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })
/** The share of a sentence's own words that a passage must hold. */
const leastShare = 0.75
/** What models put around a fact that they repeat. */
const framing = 'according to the document, the passage states or says that'
const endsSentence = /\S{2}[.!?]["')*]*$/

/** `text`, with a citation after each sentence that repeats a passage. */
export function attributed(text: string, sources: Sources): string {
  const attribution = new Attribution(sources)
  return attribution.push(text) + attribution.finish()
}

/** `attributed`, for a stream. */
export async function* withAttribution(
  chunks: AsyncIterable<ChatResponseChunk>,
  sources: Sources,
): AsyncGenerator<ChatResponseChunk> {
  let attribution = new Attribution(sources)
  for await (const chunk of chunks) {
    if (chunk.retract) attribution = new Attribution(sources)
    // The last chunk of a call is the one that has this key.
    const rest = (): string => ('finishReason' in chunk ? attribution.finish() : '')
    yield { ...chunk, delta: attribution.push(chunk.delta) + rest() }
  }
}

/**
 * Small models answer from the passages but copy no labels. This cites a passage for a sentence
 * only if it holds all its numbers and most of its words, and not at all once the model has cited.
 */
class Attribution {
  readonly #passages: { citation: string; words: Set<string> }[]
  readonly #asked: Set<string>
  #sentence = ''
  /** Held back, as a citation would go before it. */
  #space = ''
  #isOff = false
  #hasCited = false

  constructor({ passages, question }: Sources) {
    this.#passages = passages.map(({ citation, text }) => ({ citation, words: wordsOf(text) }))
    this.#asked = wordsOf(`${question} ${framing}`)
  }

  push(delta: string): string {
    let shown = ''
    for (const piece of delta.match(/\s+|\S+/g) ?? []) {
      if (!piece.trim()) {
        this.#space += piece
        continue
      }
      const isBreak =
        this.#space.includes('\n') || (this.#space && endsSentence.test(this.#sentence))
      if (isBreak && !/^[[【]/.test(piece)) shown += this.#cite()
      shown += this.#space + piece
      this.#sentence += this.#space + piece
      this.#space = ''
    }
    return shown
  }

  finish(): string {
    const rest = this.#cite() + this.#space
    // Such a model makes an answer up as readily as it says that it has none.
    if (!this.#hasCited) notify('This answer could not be traced to any passage of the documents.')
    return rest
  }

  #cite(): string {
    const sentence = this.#sentence.replace(/^\s*\d+[.)]\s/, '')
    this.#sentence = ''
    const isCited = this.#passages.some(({ citation }) => sentence.includes(citation.slice(1, -1)))
    this.#hasCited ||= isCited
    this.#isOff ||= isCited || sentence.includes('```')
    const words = [...wordsOf(sentence)]
    // Words of the question prove nothing: "I do not know how long a return takes" has them too.
    const own = words.filter((word) => !this.#asked.has(word))
    if (this.#isOff || own.length === 0 || words.length < 2) return ''
    const scores = this.#passages.map(({ words: held }) => {
      const missing = own.filter((word) => !held.has(word))
      const isSupported = missing.length <= own.length * (1 - leastShare) && !missing.some(isNumber)
      return isSupported ? words.filter((word) => held.has(word)).length : 0
    })
    const best = Math.max(...scores)
    if (best < 2) return ''
    this.#hasCited = true
    return ` ${this.#passages[scores.indexOf(best)]!.citation}`
  }
}

function isNumber(word: string): boolean {
  return /\d/.test(word)
}

/** The words that carry meaning, without their endings. Short ones in alphabets seldom do. */
function wordsOf(text: string): Set<string> {
  const words = new Set<string>()
  for (const { segment, isWordLike } of segmenter.segment(text.toLowerCase())) {
    if (isNumber(segment)) words.add(segment)
    else if (isWordLike && segment.length >= (segment < '\u2e80' ? 4 : 2))
      words.add(segment.slice(0, 5))
  }
  return words
}
