import { isRecord, type Json, type JsonObject, parseJson } from '../../core/json.ts'
import { ModelError } from '../errors/model-error.ts'
import { newCallId, parseArguments } from '../tool-call.ts'
import type { ToolCall } from '../types.ts'

type Call = Omit<ToolCall, 'id'>

/** What the families of open models put before a call. */
const markers = [
  '<tool_call>',
  '<tool_calls>',
  '<function=',
  '<function_call>',
  '<function_calls>',
  '[TOOL_CALLS]',
  '<|python_tag|>',
  '<|tool_call',
  '<｜tool▁call',
  '```tool_code',
  '```tool_call',
]
const nameKeys = ['name', 'tool', 'tool_name', 'function']
const argumentKeys = ['arguments', 'parameters', 'args', 'input']
const firstKeys = [...nameKeys, 'arguments', 'tool_call', 'tool_calls']

/** The ways in which a call can start, without their white space. */
export function callOpenings(names: readonly string[]): string[] {
  const json = [...firstKeys.map((key) => `{"${key}":`), '{"type":"function"']
  const bare = [...json, ...names.map((name) => `${name}(`)].flatMap((each) => [each, `[${each}`])
  return [...markers, ...bare, ...bare.flatMap((each) => [`\`\`\`${each}`, `\`\`\`json${each}`])]
}

function markerOf(text: string): string | undefined {
  return markers.find((marker) => text.trimStart().startsWith(marker))
}

/** A model stops after a call. What it goes on to talk about is an example, and must not run. */
export function isFollowedByProse(text: string): boolean {
  const marker = markerOf(text)
  if (marker) return /^ \p{L}+ \p{L}+ |^[.,;)]/u.test(text.trimStart().slice(marker.length))
  const gaps = spansIn(text).map(({ end }, at, all) => text.slice(end, all[at + 1]?.start))
  // Between two calls there is at most the second one's name, or the language of its fence.
  return gaps.some((gap) => !/^[\s,;\]`[]*([\w-]+[\s[]*)?([{(]|$)/.test(gap))
}

/**
 * The calls in text that starts with one of `callOpenings`. There are none if it is plain data, or
 * if it `followsProse` and names a tool that does not exist: then it is an answer about some API.
 */
export function readWrittenCalls(
  text: string,
  names: readonly string[],
  followsProse: boolean,
): ToolCall[] {
  const isMarked = markerOf(text) !== undefined
  const tagged = taggedCalls(text)
  const spans = spansIn(text)
  const calls = tagged.length > 0 ? tagged : bracketedCalls(text, spans, names, isMarked)
  if (followsProse && !isMarked && calls.some(({ name }) => !names.includes(name))) return []
  if (calls.length > 0) return calls.map((call) => ({ id: newCallId(), ...call }))

  // Broken arguments go to the agent as text, and it tells the model what is wrong with them.
  const named = /"name"\s*:\s*"([^"]+)"/.exec(text)?.[1]
  const isBroken = spans.every(({ start, end }) => parseJson(text.slice(start, end)) === undefined)
  const name = isMarked ? (named ?? lastNameIn(text, names)) : names.find((each) => each === named)
  if (name && (isMarked || isBroken)) return [{ id: newCallId(), name, input: text.trim() }]
  if (!isMarked) return []
  throw new ModelError(
    'invalid_model_output',
    "The model wrote a tool call that cannot be read. Try again, or turn on its server's parser for tool calls.",
  )
}

/** `<function=name><parameter=key>value</parameter>`, and its relatives. */
function taggedCalls(text: string): Call[] {
  const pieces = text.split(/<function=|<invoke name="|<tool_call>(?=[\w.-]+\s*<arg_key>)/).slice(1)
  return pieces.map((piece) => {
    const name = /^[\w.-]*/.exec(piece)![0]
    const fields = piece.matchAll(
      /<(?:parameter(?:=| name=")|arg_key>)([\w.-]+)(?:"?>|<\/arg_key>\s*<arg_value>)\n?([^]*?)\n?<\/(?:parameter|arg_value)>/g,
    )
    const entries = Array.from(fields, ([, key, value]) => [key, value])
    const json = /^[^>]*>\s*(\{[^]*\})/.exec(piece)?.[1]
    return { name, input: json ? parseArguments(json) : Object.fromEntries(entries) }
  })
}

/** JSON that holds a whole call, or a tool's name and then its arguments in brackets. */
function bracketedCalls(
  text: string,
  spans: Span[],
  names: readonly string[],
  isMarked: boolean,
): Call[] {
  const calls: Call[] = []
  for (const [index, { start, end }] of spans.entries()) {
    const before = text.slice(spans[index - 1]?.end ?? 0, start)
    const inner = text.slice(start, end)
    const name = lastNameIn(before, names)
    const found = name ? [{ name, input: argumentsIn(inner) }] : callsIn(parseJson(inner), names)
    // After a marker, anything else is the model making up the tool's result.
    if (found.length === 0) return isMarked ? calls : []
    calls.push(...found)
  }
  return calls
}

function callsIn(value: unknown, names: readonly string[]): Call[] {
  if (!isRecord(value)) return []
  const inner = [value.tool_calls, value.tool_call, value.function].flat().filter(isRecord)
  if (inner.length > 0) return inner.flatMap((each) => callsIn(each, names))
  const name = nameKeys.map((key) => value[key]).find((each) => typeof each === 'string')
  const input = argumentKeys.map((key) => value[key]).find((each) => each !== undefined)
  const hasOtherKeys = Object.keys(value).some(
    (key) => ![...nameKeys, ...argumentKeys, 'id', 'type'].includes(key),
  )
  // A tool that does not exist is reported to the model, but much data has a name and an input.
  if (!name || hasOtherKeys || !(names.includes(name) || 'arguments' in value)) return []
  const text = typeof input === 'string' ? input : JSON.stringify(input ?? {})
  return [{ name, input: parseArguments(text) }]
}

/** `{"key": "value"}`, or Python's `(key="value")`. */
function argumentsIn(text: string): JsonObject | string {
  if (text.startsWith('{')) return parseArguments(text)
  const list = text.slice(1, -1).trim()
  if (!list || list.startsWith('{')) return parseArguments(list)
  const field = /(\w+)\s*=\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\[[^\]]*\]|[^,\s]+)\s*,?\s*/gy
  const fields = [...list.matchAll(field)]
  if (fields.map(([all]) => all).join('') !== list) return list
  return Object.fromEntries(fields.map(([, key, value]) => [key, pythonValue(value!)]))
}

function pythonValue(text: string): Json {
  if (/^(["']).*\1$/s.test(text)) return text.slice(1, -1).replace(pythonEscape, unescaped)
  const json = text.replace(/^(True|False)$/, (word) => word.toLowerCase())
  return text === 'None' ? null : ((parseJson(json) as Json | undefined) ?? text)
}

/** Python leaves the backslash of any other pair in place. */
const pythonEscape = /\\(?:["'\\bfnrt]|u[\da-fA-F]{4})/g

function unescaped(escape: string): string {
  return escape === "\\'" ? "'" : JSON.parse(`"${escape}"`)
}

function lastNameIn(text: string, names: readonly string[]): string | undefined {
  return text.match(/[\w-]+/g)?.findLast((word) => names.includes(word))
}

interface Span {
  start: number
  end: number
}

/** The outermost `{…}` and `name(…)` that are closed. Gemma puts `print(` around a call. */
function spansIn(text: string): Span[] {
  const spans: Span[] = []
  let start = 0
  let depth = 0
  // Looking back before the quote, and not after it, would scan a run of spaces once for each.
  const tokens = /"(?:[^"\\]|\\.)*"?|'(?<==\s*')(?:[^'\\]|\\.)*'?|(?<!print)\(|[{})]/g
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if (token === '{' || token === '(') {
      if (depth++ === 0) start = index
    } else if ((token === '}' || token === ')') && depth > 0 && --depth === 0) {
      spans.push({ start, end: index + 1 })
    }
  }
  return spans
}
