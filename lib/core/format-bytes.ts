const megabyte = 2 ** 20

/** A size as messages about limits give it. */
export function formatBytes(bytes: number): string {
  return bytes < megabyte ? `${bytes} bytes` : `${Number((bytes / megabyte).toFixed(1))} MB`
}
