import type { Extension } from '@codemirror/state'

const script = (options: { jsx?: boolean; typescript?: boolean }) => async () =>
  (await import('@codemirror/lang-javascript')).javascript(options)
const css = async () => (await import('@codemirror/lang-css')).css()
const html = async () => (await import('@codemirror/lang-html')).html()
const json = async () => (await import('@codemirror/lang-json')).json()
const python = async () => (await import('@codemirror/lang-python')).python()

async function markdown(): Promise<Extension> {
  const { markdown, markdownLanguage } = await import('@codemirror/lang-markdown')
  return markdown({ base: markdownLanguage })
}

const loaders: [names: string[], load: () => Promise<Extension>][] = [
  [['javascript', 'js', 'jsx', 'mjs', 'cjs'], script({ jsx: true })],
  [['typescript', 'ts', 'mts', 'cts'], script({ typescript: true })],
  [['tsx', 'react'], script({ jsx: true, typescript: true })],
  [['css', 'scss', 'less'], css],
  [['html', 'htm', 'svg', 'vue', 'svelte'], html],
  [['json'], json],
  [['markdown', 'md', 'mdx'], markdown],
  [['python', 'py'], python],
]

/** The grammar for a language name or file extension. An unknown one is plain text. */
export async function loadLanguage(name: string): Promise<Extension> {
  const [, load] = loaders.find(([names]) => names.includes(name.toLowerCase())) ?? []
  return load ? load() : []
}
