import { z } from 'zod'
import { readJson } from '../read-body.ts'
import type { Routes } from '../resource.ts'
import { RunningCalls } from './running-calls.ts'
import type { McpOptions } from './workflow-tool.ts'

/** No GET and no DELETE: the server keeps no sessions, and says nothing unasked. */
export function mcpRoutes(options: McpOptions): Routes {
  const running = new RunningCalls(options.service)
  return {
    '/mcp': {
      async POST(call) {
        const body = await readJson(call, z.unknown())
        const { serveMcp } = await import('./server.ts')
        return serveMcp({ ...options, call, running }, body)
      },
    },
  }
}
