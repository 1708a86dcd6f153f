import type { Call } from './resource.ts'

/** Where the caller reaches this server. Behind Next or a proxy, the request's URL does not say. */
export function baseUrlOf({ request: { headers }, url, basePath }: Call): string {
  const first = (name: string): string | undefined => headers.get(name)?.split(',')[0]?.trim()
  const scheme = first('x-forwarded-proto') === 'https' ? 'https:' : url.protocol
  const named = `${scheme}//${first('x-forwarded-host') ?? first('host') ?? url.host}`
  const { origin } = URL.canParse(named) ? new URL(named) : url
  return origin + basePath
}
