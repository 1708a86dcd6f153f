import { parseJson } from '../../core/json.ts'

/** Only its content may match blank lines, of which a stuck model writes thousands. */
const fenced = /```(?:json)?[ \t\r]*\n([^]*?)\n[ \t]*```/

/** The JSON in a model's reply, which may be fenced or have prose around it. */
export function findJson(text: string): unknown {
  const candidates = [text, fenced.exec(text)?.[1] ?? '', ...outermostSpans(text)]
  for (const candidate of candidates) {
    const value = parseJson(candidate)
    if (value !== undefined) return value
  }
  return undefined
}

/** From the first `{` to the last `}`, and likewise for `[`, longer first. */
function outermostSpans(text: string): string[] {
  const span = (open: string, close: string): string =>
    text.slice(text.indexOf(open), text.lastIndexOf(close) + 1)
  return [span('{', '}'), span('[', ']')].sort((a, b) => b.length - a.length)
}
