import { createRequire } from 'node:module'
import { join } from 'node:path'
import { packageRoot } from '../core/package-root.ts'

// The compilers are loaded on first use, and at run time: Next's bundler cannot take in their
// native parts, and a server that compiles nothing should not pay for them.
const load = createRequire(join(/* turbopackIgnore: true */ packageRoot, 'package.json'))

export function loadEsbuild(): typeof import('esbuild') {
  return load('esbuild')
}

export function loadTailwind(): typeof import('tailwindcss') {
  return load('tailwindcss')
}

export function loadClassScanner(): typeof import('@tailwindcss/oxide') {
  return load('@tailwindcss/oxide')
}

/** The folders in which our own dependencies are found, however the package was installed. */
export function providedPackagePaths(): string[] {
  return load.resolve.paths('lucide-react') ?? []
}

/** The oldest browsers that Tailwind supports. */
export const browserTargets = ['chrome111', 'firefox128', 'safari16.4']
