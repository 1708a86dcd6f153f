import { type Logger, pino, stdSerializers } from 'pino'
import { globalSlot } from './global-slot.ts'

const secretName = /KEY|TOKEN|SECRET|PASSWORD/
const urlPassword = /\b(\w+:\/\/[^\s:/@"]*:)[^\s@"]+@/g

/** Errors from drivers and models can quote a key or a connection string. */
export function withoutSecrets(text: string): string {
  let clean = text.replace(urlPassword, '$1***@')
  for (const [name, value] of Object.entries(process.env)) {
    if (value && value.length >= 8 && secretName.test(name)) clean = clean.replaceAll(value, '***')
  }
  return clean
}

/** Errors carry requests and headers in their other properties, so only these are logged. */
function describeError(error: Error): object {
  const { type, message, stack, code } = stdSerializers.err(error)
  return error instanceof Error ? { type, code, message, stack } : { message: String(error) }
}

/** The process's log: JSON lines on standard error, from `LOG_LEVEL` up. */
export function logger(): Logger {
  return globalSlot('logger', () =>
    pino(
      { level: process.env.LOG_LEVEL ?? 'info', base: null, serializers: { err: describeError } },
      { write: (line) => process.stderr.write(withoutSecrets(line)) },
    ),
  )
}
