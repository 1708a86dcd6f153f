import { dirname, extname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

// Paths are joined by hand, because Next's bundler rewrites `new URL(path, import.meta.url)`.
const thisFile = fileURLToPath(import.meta.url)

/** `.ts` in a checkout or an ejected project, `.js` in the installed package. */
export const moduleExtension = extname(thisFile)

/** The folder of the running library code: `lib/`, or `dist/lib/` once installed. */
export const libraryRoot = dirname(dirname(thisFile))

/** The folder that holds our `package.json` and the Next app. Never write inside it. */
export const packageRoot = join(
  /* turbopackIgnore: true */ libraryRoot,
  moduleExtension === '.ts' ? '..' : '../..',
)
