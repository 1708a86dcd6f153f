import { readFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { Plugin } from 'esbuild'

const mention = /['"]lucide-react['"]/g
const namedImports = /\b(?:import|export)\s*(?:type\s*)?\{([^}]*)\}\s*from\s*['"]lucide-react['"]/g
const reexport = /^export \{([^}]*)\} from '[^']+';$/gm

/**
 * Gives each importer of lucide-react an index of only the icons that it names. The real index
 * leads to some 1,800 files, and reading them would be most of the time that a component takes.
 */
export const usedIcons: Plugin = {
  name: 'used-icons',
  setup(build) {
    build.onResolve({ filter: /^lucide-react$/, namespace: 'file' }, async (args) => {
      const { path, kind, importer, resolveDir, pluginData } = args
      // Set on the resolution below, and on imports of code that is not on disk.
      if (pluginData) return undefined
      const names = importedNames(await readFile(importer, 'utf8'))
      const index = await build.resolve(path, { kind, importer, resolveDir, pluginData: true })
      if (!names || !index.path) return undefined

      const lines = [...(await readFile(index.path, 'utf8')).matchAll(reexport)]
        .filter(([, exported]) => wordsOf(exported).some((name) => names.has(name)))
        .map(([line]) => line)
      if (lines.length === 0) return undefined
      const trimmed = { contents: lines.join('\n'), resolveDir: dirname(index.path) }
      return { path: [...names].join(), namespace: 'lucide-react', pluginData: trimmed }
    })
    build.onLoad({ filter: /./, namespace: 'lucide-react' }, ({ pluginData }) => pluginData)
  },
}

/** Nothing if the source may use icons that it does not name. */
function importedNames(source: string): Set<string> | undefined {
  const imports = [...source.matchAll(namedImports)]
  const names = new Set(imports.flatMap(([, list]) => wordsOf(list)))
  const namesAll = imports.length === source.match(mention)?.length && !names.has('icons')
  return namesAll ? names : undefined
}

function wordsOf(list = ''): string[] {
  return list.match(/\w+/g)?.filter((word) => !['as', 'default', 'type'].includes(word)) ?? []
}
