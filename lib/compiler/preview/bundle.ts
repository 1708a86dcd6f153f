import { join } from 'node:path'
import type { BuildOptions } from 'esbuild'
import { libraryRoot, moduleExtension, packageRoot } from '../../core/package-root.ts'
import { browserTargets, loadEsbuild } from '../toolchain.ts'

/** The path of one of the modules that run inside the frame. */
export function frameModule(name: 'outer' | 'inner' | 'mount'): string {
  const file = `${name}${moduleExtension}`
  return join(/* turbopackIgnore: true */ libraryRoot, 'compiler', 'preview', 'frame', file)
}

/** One script that needs nothing else, since the frame can fetch nothing. */
export async function bundle(options: BuildOptions): Promise<string> {
  const { outputFiles } = await loadEsbuild().build({
    ...options,
    // Paths in errors are relative to this, and so say nothing of the server.
    absWorkingDir: packageRoot,
    bundle: true,
    format: 'iife',
    target: browserTargets,
    // Names are kept, for the sake of runtime errors.
    minifyWhitespace: true,
    legalComments: 'none',
    tsconfigRaw: {},
    logLevel: 'silent',
    write: false,
  })
  return outputFiles.map(({ text }) => text).join('')
}
