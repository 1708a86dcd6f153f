import { z } from 'zod'
import { saveChatFile } from '../../chat/authoring/chat-file.ts'
import { warnOfUnknownOptions } from '../../core/unknown-options.ts'
import { type Tool, tool } from '../../tools/index.ts'

const head = `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
  body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif }
  table { border-collapse: collapse }
  th, td { border: 1px solid #bbb; padding: 0.3rem 0.6rem }
  img { max-width: 100% }
  pre { overflow-x: auto }
</style>
`

/** A tool that turns Markdown into an HTML file of the current chat, and gives its link. */
export function documentGenerator(
  options: Record<string, never> = {},
): Tool<{ originalContent: string; fileName: string }, string> {
  warnOfUnknownOptions('documentGenerator()', options, [])
  return tool({
    name: 'document_generator',
    description: 'Saves Markdown as an HTML document, and gives a link to show to the user.',
    parameters: z.object({
      originalContent: z.string().describe('The whole document, in Markdown'),
      fileName: z.string().describe('A name for the file, without an extension'),
    }),
    async execute({ originalContent, fileName }) {
      const name = `${fileName.replace(/\.html?$/i, '') || 'document'}.html`
      const { url } = await saveChatFile(name, head + (await toHtml(originalContent)))
      return `URL: ${url}`
    },
  })
}

/** HTML in the Markdown stays text, since a model wrote it. */
async function toHtml(markdown: string): Promise<string> {
  const [{ micromark }, { gfm, gfmHtml }] = await Promise.all([
    import('micromark'),
    import('micromark-extension-gfm'),
  ])
  return micromark(markdown, { extensions: [gfm()], htmlExtensions: [gfmHtml()] })
}
