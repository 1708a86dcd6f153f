/** Next fails on a route parameter that it cannot decode, so it gets this address, which has no route. */
export const unroutedPath = '/not-found'

export function isDecodable(path: string): boolean {
  try {
    decodeURIComponent(path)
    return true
  } catch {
    return false
  }
}
