import { type ChatMessage, extractText, type NodeWithScore, openIndex } from 'flowhost'
import type { SearchOptions } from '../options.ts'

const words = new Intl.Segmenter(undefined, { granularity: 'word' })

/** Words that stand for something said earlier, in English, German, French, Spanish and Russian. */
const pronouns = new Set(
  'it its they them their one ones es ihn davon dafür ça cela elle eso esto ello он она оно они его её их'.split(
    ' ',
  ),
)
/** These stand for something only when no noun follows. */
const demonstratives =
  /\b(?:that|this|those|these|das)(?:\W*$| (?:costs?|is|are|weighs?|takes?)\b)/i
const questionWords = new Set(
  'what when where which does much many long have with about from will would could there also'.split(
    ' ',
  ),
)

const candidates = 30
const longestChain = 4

/** A longer question says what it is about. */
const mostWordsOfFollowUp = 8

/** The search's own score still counts this much for a passage that is off the subject. */
const offSubjectWeight = 0.2

/** What being on the subject adds when the question may or may not be a follow-up. */
const tieBreak = 0.5

/**
 * The passages for a short question that leans on the ones before it, such as "What does it cost?".
 * No model rewrites it, so passages are weighed by how well they match those questions too.
 * Undefined if the question stands alone.
 */
export async function inConversation(
  question: string,
  history: readonly ChatMessage[] = [],
  { index, similarityTopK = 3 }: SearchOptions,
): Promise<NodeWithScore[] | undefined> {
  const subject = subjectOf(history)
  if (!subject || wordsOf(question).length > mostWordsOfFollowUp) return undefined
  // Only keyword scores are in proportion to each other, with 0 for no match.
  const retriever = (index ?? (await openIndex())).asRetriever({
    mode: 'keyword',
    similarityTopK: candidates,
  })
  const [asked = [], earlier = [], both = []] = await Promise.all(
    [question, subject, `${subject}\n${question}`].map((query) => retriever.retrieve(query)),
  )
  const [fit, closeness] = [sharesOf(asked), sharesOf(earlier)]
  // In a large index, the subject's passage may be far down among those that match the question.
  const fitOf = (id: string): number =>
    fit.get(id) ?? excess(id, both, earlier) / (asked[0]?.score || Infinity)
  const isCertain = refersBack(question)
  const ranked = [...new Map([...asked, ...both].map(({ node }) => [node.id_, node])).values()]
    .map((node) => {
      const [own, shared] = [fitOf(node.id_), closeness.get(node.id_) ?? 0]
      const score = isCertain
        ? Math.sqrt(shared) * (0.5 + own) + offSubjectWeight * own
        : own * (1 + tieBreak * shared)
      return { node, score }
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
  const [best] = ranked
  const leansOnSubject =
    best && closeness.get(best.node.id_) && (isCertain || best.node.id_ !== asked[0]?.node.id_)
  return leansOnSubject ? ranked.slice(0, similarityTopK) : undefined
}

/** The latest question that names its subject. The first of a chat has nothing to refer to. */
function subjectOf(history: readonly ChatMessage[]): string | undefined {
  const questions = history
    .filter(({ role, options }) => role === 'user' && !options?.toolResult)
    .map(({ content }) => extractText(content))
    .slice(-longestChain)
  return questions.findLast((question) => !refersBack(question)) ?? questions[0]
}

/** It has a pronoun, and too few other words to have a subject of its own. */
function refersBack(question: string): boolean {
  const all = wordsOf(question)
  const meaningful = all.filter(
    (word) => word.length > 3 && !questionWords.has(word) && !pronouns.has(word),
  )
  return (
    meaningful.length <= 2 &&
    (all.some((word) => pronouns.has(word)) || demonstratives.test(question))
  )
}

function wordsOf(text: string): string[] {
  const segments = [
    ...words.segment(
      text
        .slice(0, 1000)
        .toLowerCase()
        .replace(/['’]s\b/g, ''),
    ),
  ]
  return segments.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment)
}

/** Each score as a share of the best, by node id. */
function sharesOf(hits: readonly NodeWithScore[]): Map<string, number> {
  return new Map(hits.map(({ node, score }) => [node.id_, score / (hits[0]?.score || Infinity)]))
}

/** How much higher a passage scores in one search than in another, if both found it. */
function excess(
  id: string,
  higher: readonly NodeWithScore[],
  lower: readonly NodeWithScore[],
): number {
  const [high, low] = [higher, lower].map((hits) => hits.find(({ node }) => node.id_ === id))
  return high && low ? Math.max(high.score - low.score, 0) : 0
}
