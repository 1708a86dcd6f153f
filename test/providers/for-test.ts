import { onTestFinished, vi } from 'vitest'
import { type Protocol, type Script, type StandIn, startStandIn } from './stand-in.ts'

/** A stand-in that stops when the current test ends. */
export async function standInForTest(protocol: Protocol, script?: Script): Promise<StandIn> {
  const standIn = await startStandIn(protocol, script)
  onTestFinished(standIn.close)
  return standIn
}

/** `standInForTest`, as the model of the environment. */
export async function useStandIn(protocol: Protocol, script?: Script): Promise<StandIn> {
  const standIn = await standInForTest(protocol, script)
  vi.unstubAllEnvs()
  for (const [name, value] of Object.entries(standIn.environment)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  return standIn
}
