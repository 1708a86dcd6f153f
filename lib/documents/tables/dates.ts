export type DateOrder = 'day-first' | 'month-first'

/** A date in ISO form, under each order that it can be read in. */
export type DateReadings = Partial<Record<DateOrder, string>>

const months =
  'january february march april may june july august september october november december'.split(' ')
const clock =
  /(?:T|,? )(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(?:Z|UTC|GMT|[+-]\d\d:?(?:\d\d)?)?$/i

/** Reads `2024-03-05`, `5.3.2024`, `3/5/24 2:30 PM`, `5 March 2024` and the like. */
export function readDate(text: string): DateReadings | undefined {
  if (text.length > 60) return undefined
  const time = clock.exec(text)
  const day = text.slice(0, time?.index).replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i, '')
  const iso = (year = '', month = '', dayOfMonth = ''): string | undefined => {
    const date = calendarDate(year, Number(month), Number(dayOfMonth))
    return date && date + timeOfDay(time)
  }

  const [, first, second, year] = /^(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d\d)$/.exec(day) ?? []
  const certain = year ? undefined : iso(...unambiguousParts(day))
  const readings = {
    'day-first': certain ?? iso(year, second, first),
    'month-first': certain ?? iso(year, first, second),
  }
  return readings['day-first'] || readings['month-first'] ? readings : undefined
}

/** Year, month and day of a date that starts with its year or names its month. */
function unambiguousParts(text: string): (string | undefined)[] {
  const yearFirst = /^(\d{4})[/.年년-] ?(\d{1,2})[/.月월-] ?(\d{1,2})[日일.]?$/.exec(text)
  if (yearFirst) return yearFirst.slice(1)
  const [, dayBefore, name = '', dayAfter, year] =
    /^(?:(\d{1,2})(?:st|nd|rd|th|\.)?[ /-]?)?([a-z]{3,9})\.?(?:[ /-](\d{1,2})(?:st|nd|rd|th)?)?,?[ /-]?(\d{4}|\d\d)$/i.exec(
      text,
    ) ?? []
  const month = months.findIndex((each) => each.startsWith(name.toLowerCase())) + 1
  // "March 2024" names no day, though it could be split into 20 and 24.
  return /^[a-z.]+[ /-]\d{3,4}$/i.test(text) ? [] : [year, String(month), dayBefore ?? dayAfter]
}

function calendarDate(year: string, month: number, day: number): string | undefined {
  if (!year) return undefined
  // Two-digit years are read as spreadsheets read them: 1930 to 2029.
  const century = year.length > 2 ? 0 : Number(year) < 30 ? 2000 : 1900
  const date = new Date(Date.UTC(century + Number(year), month - 1, day))
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day
  return exists ? date.toISOString().slice(0, 10) : undefined
}

function timeOfDay(match: RegExpExecArray | null): string {
  if (!match) return ''
  const [, hour, minute, second = '00', half] = match
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour)
  const time = ` ${String(hours).padStart(2, '0')}:${minute}:${second}`
  return time === ' 00:00:00' ? '' : time
}
