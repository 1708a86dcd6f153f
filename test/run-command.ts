import type { Command } from 'commander'
import { vi } from 'vitest'

/** Runs a command in this process and gives what it printed on standard output. */
export async function runCommand(command: Command, ...args: string[]): Promise<string> {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {})
  const error = vi.spyOn(console, 'error').mockImplementation(() => {})
  try {
    command.exitOverride().configureOutput({ writeErr: () => {} })
    await command.parseAsync(args, { from: 'user' })
    return log.mock.calls.join('\n')
  } finally {
    log.mockRestore()
    error.mockRestore()
  }
}
