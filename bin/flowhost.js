#!/usr/bin/env node
import { existsSync } from 'node:fs'

// A checkout runs its sources, so that the command needs no build and is never out of date.
if (existsSync(new URL('../tsconfig.build.json', import.meta.url))) {
  const { register } = await import('tsx/esm/api')
  register()
  await import('../lib/cli/main.ts')
} else {
  await import('../dist/lib/cli/main.js')
}
