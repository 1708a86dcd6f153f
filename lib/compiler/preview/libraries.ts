import type { Plugin } from 'esbuild'
import { FlowhostError } from '../../core/error.ts'
import { packageRoot } from '../../core/package-root.ts'
import { primitiveNames, primitivePath, utilsModule } from '../module-resolution.ts'
import { bundle, frameModule } from './bundle.ts'

const packages = [
  'react',
  'react-dom',
  'lucide-react',
  'clsx',
  'tailwind-merge',
  'class-variance-authority',
]

const utilsAlias: Plugin = {
  name: 'utils-alias',
  setup: (build) =>
    build.onResolve({ filter: /^@\/lib\/utils(\.ts)?$/ }, () => ({ path: utilsModule })),
}

/** What an import stands for. The result is always a string of ours, never the one given. */
function locate(name: string): string {
  const library = [...packages, 'react/jsx-runtime', 'react-dom/client', '@/lib/utils'].find(
    (each) => each === name,
  )
  if (library) return library
  const primitive = primitiveNames().find((each) => name === `@/components/ui/${each}`)
  if (primitive) return primitivePath(primitive)

  const choices = `${packages.join(', ')} and these of @/components/ui: ${primitiveNames().join(', ')}`
  throw new FlowhostError(
    'compile_failed',
    `A preview cannot import "${name}".\n\nIt can import ${choices}.`,
  )
}

/**
 * A script that defines `preview.mount` and `preview.libraries`, the modules named in `imports`.
 * With `icons`, it holds only those of lucide-react's thousands.
 */
export function bundleLibraries(imports: string[], icons?: string[]): Promise<string> {
  const statements = imports.map((name, index) => {
    // A component is worth seeing without the style sheet that a model assumed beside it.
    if (name.endsWith('.css')) return `const module${index} = {}`
    if (name === 'lucide-react' && icons) {
      return `import { ${icons.join()} } from 'lucide-react'; const module${index} = { ${icons.join()} }`
    }
    return `const module${index} = require(${JSON.stringify(locate(name))})`
  })
  const entries = imports.map((name, index) => `[${JSON.stringify(name)}, module${index}]`)
  const contents = `${statements.join('\n')}
    export const libraries = new Map([${entries.join()}])
    export { mount } from ${JSON.stringify(frameModule('mount'))}`

  return bundle({
    stdin: { contents, resolveDir: packageRoot },
    globalName: 'preview',
    jsx: 'automatic',
    // React's production build gives a number in place of each error message.
    define: { 'process.env.NODE_ENV': '"development"' },
    plugins: [utilsAlias],
  })
}
