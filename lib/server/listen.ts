import { once } from 'node:events'
import type { Server } from 'node:http'
import { type AddressInfo, isIPv6 } from 'node:net'
import { codeOf, FlowhostError, messageOf } from '../core/error.ts'

const closeGraceMs = 1000
/** Node's default of 511 drops connections when many clients arrive at once. */
const backlog = 4096

/** Opens the port, and returns its number and the URL to visit. */
export async function listen(
  server: Server,
  { port, hostname }: { port: number; hostname: string },
): Promise<{ port: number; url: string }> {
  try {
    await once(server.listen({ port, host: hostname, backlog }), 'listening')
  } catch (cause) {
    const reasons: Record<string, string> = {
      EADDRINUSE: `Port ${port} is already in use. Stop what is using it, or set PORT to another.`,
      EACCES: `Port ${port} needs privileges. Set PORT to one above 1023.`,
    }
    const otherwise = `Cannot listen on ${hostname}:${port}: ${messageOf(cause)}. Check HOST.`
    throw new FlowhostError('cannot_listen', reasons[codeOf(cause) ?? ''] ?? otherwise, { cause })
  }
  const opened = (server.address() as AddressInfo).port
  const everywhere = hostname === '0.0.0.0' || hostname === '::'
  const host = everywhere ? 'localhost' : isIPv6(hostname) ? `[${hostname}]` : hostname
  return { port: opened, url: `http://${host}:${opened}` }
}

/** Gives responses that are on their way a moment to arrive, and then cuts every connection. */
export async function stopListening(server: Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve))
  const idle = setInterval(() => server.closeIdleConnections(), 20)
  const cut = setTimeout(() => server.closeAllConnections(), closeGraceMs)
  await closed
  clearInterval(idle)
  clearTimeout(cut)
}
