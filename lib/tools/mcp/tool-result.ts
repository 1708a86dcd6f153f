import { isDeepStrictEqual } from 'node:util'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { type JsonObject, parseJson } from '../../core/json.ts'
import { validateJson } from '../argument-schema.ts'
import { ToolError } from '../tool-failure.ts'

/** A result's text, its data, or one after the other. */
export async function outputOf(
  { content, structuredContent: data, isError }: CallToolResult,
  outputSchema?: JsonObject | null,
): Promise<unknown> {
  const texts = content.map(textOf)
  const isNews = data && !isRepeatedIn(texts, data)
  const text = [...texts, ...(isNews ? [JSON.stringify(data)] : [])].join('\n')
  if (isError) throw new ToolError(text || 'The tool reported an error.')
  const checked = outputSchema && (await validateJson(outputSchema, data))
  if (checked && 'problem' in checked) {
    throw new Error(`It ran, but its result does not fit its outputSchema: ${checked.problem}`)
  }
  return texts.some(Boolean) ? text : data
}

/** Servers should repeat the data as text. Python servers wrap a non-object in `{ result }`. */
function isRepeatedIn(texts: string[], data: Record<string, unknown>): boolean {
  const parsed = texts.map((text) => parseJson(text) ?? text)
  const said = [...texts, ...parsed, texts, parsed]
  return said.some((each) => [each, { result: each }].some((form) => isDeepStrictEqual(form, data)))
}

function textOf(block: CallToolResult['content'][number]): string {
  if (block.type === 'text') return block.text
  if (block.type === 'resource_link') return `[${block.name}](${block.uri})`
  if (block.type !== 'resource') return `[${block.mimeType} content, not shown]`
  const { resource } = block
  return 'text' in resource ? resource.text : `[binary resource ${resource.uri}, not shown]`
}
