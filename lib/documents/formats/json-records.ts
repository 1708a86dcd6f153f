import { messageOf } from '../../core/error.ts'
import { isRecord } from '../../core/json.ts'
import { skip } from '../skipped.ts'
import { withoutFence } from './text.ts'

export interface RecordList {
  /** Where the list is in the file, such as `data.items`. The top level has no name. */
  name?: string
  records: unknown[]
}

/** The lists of records in a JSON or JSON Lines text, and whatever else it holds. */
export function findRecords(text: string): { lists: RecordList[]; rest?: unknown } {
  const value = parseJson(withoutFence(text))
  if (Array.isArray(value) && value.some((item) => typeof item === 'object')) {
    return { lists: [{ records: value.filter((item) => item !== null) }] }
  }
  const lists: RecordList[] = []
  const withoutLists = (node: unknown, path: string[]): unknown => {
    if (Array.isArray(node) && node.length > 0 && node.every(isRecord)) {
      return void lists.push({ name: path.join('.'), records: node })
    }
    if (!isRecord(node)) return node
    return Object.fromEntries(
      Object.entries(node).map(([key, child]) => [key, withoutLists(child, [...path, key])]),
    )
  }
  return { rest: withoutLists(value, []), lists }
}

/** A string, which is kept, or something outside strings that `JSON.parse` refuses or rounds. */
const token =
  /"[^"\\]*(?:\\.[^"\\]*)*"|\/\/.*|\/\*[^]*?\*\/|-?\bInfinity\b|\bNaN\b|(?<![\d.])-?\d{16,}(?![\d.eE])/g
const trailingComma = /("[^"\\]*(?:\\.[^"\\]*)*")|,(?=\s*[}\]])/g

/** Accepts comments, trailing commas, Python's NaN, and values that follow one another. */
function parseJson(source: string): unknown {
  const text = source
    .replace(token, (found) => {
      if (found.startsWith('"')) return found
      if (found.startsWith('/')) return found.replace(/[^\n]/g, ' ')
      if (!/\d/.test(found)) return 'null'
      return Number.isSafeInteger(Number(found)) ? found : `"${found}"`
    })
    .replace(trailingComma, (_, string?: string) => string ?? ' ')
  if (!text.trim()) return []
  try {
    return JSON.parse(text)
  } catch {
    return topLevelValues(text).map(({ start, end }) => parseAt(text, start, end))
  }
}

function topLevelValues(text: string): { start: number; end: number }[] {
  const values = []
  let start = 0
  let depth = 0
  for (const { 0: mark, index } of text.matchAll(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}[\]\n]/g)) {
    if (mark === '{' || mark === '[') depth += 1
    else if (mark === '}' || mark === ']') depth -= 1
    if (depth > 0 || !'}]\n'.includes(mark)) continue
    values.push({ start, end: index + 1 })
    start = index + 1
  }
  return [...values, { start, end: text.length }].filter(({ start, end }) =>
    /[^\s,]/.test(text.slice(start, end)),
  )
}

function parseAt(text: string, start: number, end: number): unknown {
  try {
    return JSON.parse(text.slice(start, end))
  } catch (error) {
    const [reason = '', position] = messageOf(error).split(/(?: in JSON)? at position (\d+)/)
    const where = position ? 'on line' : 'in the value that starts on line'
    const line = text.slice(0, start + Number(position ?? 0)).split('\n').length
    throw skip(
      'corrupt',
      `The JSON is not valid ${where} ${line}: ${reason.replace(/\s+/g, ' ')}.`,
      error,
    )
  }
}
