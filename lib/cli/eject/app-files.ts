import { packageRoot } from '../../core/package-root.ts'
import { type Files, listFolder, packageFiles, templateFiles } from '../template.ts'

const settings = ['proxy.ts', 'postcss.config.mjs', '.prettierrc.json', 'LICENSE']
/** The commands that an ejected project keeps, as `npm run flowhost`, and what they import. */
const commandFiles =
  /^lib\/cli\/(backup\/.*|ingest|test|run-command|project|entry-file|manifest|retrieval-options)\.ts$/

/** The Next app and the library, as every ejected project has them. */
export function appFiles(): Files {
  const sources = ['app', 'components/ui', 'lib']
    .flatMap((folder) => listFolder(packageRoot, folder))
    .filter((path) => !path.startsWith('lib/cli/') || commandFiles.test(path))
  const places: Record<string, string> = { LICENSE: 'lib/LICENSE' }
  const ours = [...packageFiles([...sources, ...settings])].map(
    ([path, content]) =>
      [places[path] ?? path.replace(/^lib\/cli\//, 'lib/commands/'), content] as const,
  )
  return new Map([...ours, ...templateFiles('ejected')])
}

/** Puts values in place of the `{{names}}` in the template's files. */
export function fillTemplate(files: Files, values: Record<string, string | string[]>): void {
  for (const [path, template] of templateFiles('ejected')) {
    const text = template.replace(/('?)\{\{(\w+)\}\}\1/g, (_, quote: string, name: string) =>
      [values[name] ?? []]
        .flat()
        .map((value) => (quote ? `'${value.replace(/['\\]/g, '\\$&')}'` : value))
        .join(', '),
    )
    files.set(path, text)
  }
}
