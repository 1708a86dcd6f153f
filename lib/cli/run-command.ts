import type { Command } from 'commander'
import { codeOf, messageOf } from '../core/error.ts'
import { withoutSecrets } from '../core/log.ts'

/** Runs a command on this process's arguments, reports a failure in one line, and exits. */
export async function runCommand(command: Command): Promise<void> {
  process.stdout.on('error', (error) => {
    // Whoever reads our output has closed the pipe, as with `| head`.
    if (codeOf(error) === 'EPIPE') process.exit()
    throw error
  })
  try {
    await command.parseAsync()
  } catch (error) {
    console.error(withoutSecrets(describeFailure(error)))
    process.exitCode = 1
  }
  // A project's code may hold the process open, and writes to a pipe are lost unless awaited.
  await Promise.all([process.stdout, process.stderr].map(flush))
  process.exit()
}

function describeFailure(error: unknown): string {
  if (process.env.LOG_LEVEL === 'debug' && error instanceof Error && error.stack) return error.stack
  return `error: ${messageOf(error).replace(/\s*\n\s*/g, ' ')}`
}

function flush(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write('', resolve))
}
