// How the dates and times of a workbook are written. `places` is the number of digits after the
// seconds, which race times and measurements have.

export function dateOf(days: number, places: number, startsIn1904: boolean): string {
  // Excel counts a 29 February 1900 that never was.
  const epoch = startsIn1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, days < 60 ? 31 : 30)
  const [seconds, fraction] = secondsIn(days, places)
  return dateText(new Date(epoch + seconds * 1000).toISOString().slice(0, 19) + fraction)
}

export function timeOf(days: number, places: number): string {
  const [seconds, fraction] = secondsIn(days, places)
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60]
  return parts.map((part) => String(part).padStart(2, '0')).join(':') + fraction
}

/** `2024-03-05T14:30:00.000Z` becomes `2024-03-05 14:30:00`. Midnight is left out. */
export function dateText(iso: string): string {
  return iso.replace(/(T00:00:00)?(\.0+)?Z?$/, '').replace('T', ' ')
}

function secondsIn(days: number, places: number): [whole: number, fraction: string] {
  const text = (Math.round(days * 86_400 * 10 ** places) / 10 ** places).toFixed(places)
  return [parseInt(text), text.replace(/^\d+/, '')]
}
