import { isPart } from '../../../lib/protocol/part-types.ts'
import type { AskedQuestion } from '../../../lib/protocol/record.ts'
import { fieldsOf, toReply, valueOf } from '../question-form/fields.ts'

/** What a message from the box may mean to the questions that are open. */
export interface TypedReply {
  /** The reply that it can be sent as. */
  reply?: { question: AskedQuestion; data: unknown }
  /** It can mean nothing else. */
  isCertain: boolean
}

// In the page's languages.
const yes = 'y|yes|yes please|yeah|yep|ok|okay|sure|ja|oui|sí|si|はい|是|是的|好|好的|نعم'
const no = 'n|no|no thanks|nope|nein|non|いいえ|不|不是|否|不要|لا'
const decision = new RegExp(
  `^(${yes}|${no}|approved?|deny|go ahead|do it|confirm(ed)?)(?![\\p{L}\\p{N}])`,
  'u',
)

function plain(text: string): string {
  const words = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/,(?!\d)|¡/g, '')
  return words.replace(/[.!。\s]+$/, '').trim()
}

/** Case and punctuation count only where they tell two options apart, as in mW and MW. */
function optionNamed(text: string, options: unknown[] = []): unknown {
  const alike = options.filter((option) => plain(String(option)) === plain(text))
  return alike.length === 1 ? alike[0] : alike.find((option) => String(option) === text.trim())
}

/** Gives nothing for a message that is plainly a new one. */
export function readTypedReply(open: AskedQuestion[], text: string): TypedReply | undefined {
  const [question, second] = open
  const words = plain(text)
  const isApproval = (each: AskedQuestion) => isPart(each, 'tool_approval')
  // A tool runs only from its card, which shows the arguments. Other words are a change of plan.
  if (!question || open.every(isApproval))
    return question && decision.test(words) ? { isCertain: false } : undefined

  const [field, another] = fieldsOf(question.schema).filter(({ isRequired }) => isRequired)
  if (second || !field || another || !words) return { isCertain: false }
  const says = (options: string) => options.split('|').includes(words)
  const value = {
    boolean: says(yes) || (says(no) ? false : undefined),
    choice: optionNamed(text, field.options),
    number: /^-?\d+(\.\d+)?$/.test(text.trim()) ? Number(text) : undefined,
  }[field.kind as string]
  const isFree = field.kind === 'text' || field.kind === 'any'
  const data = isFree ? valueOf(field, text) : value
  if (data === undefined) return { isCertain: false }
  return { reply: { question, data: toReply([[field, data]]) }, isCertain: !isFree }
}
