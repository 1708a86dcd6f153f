import { currentLocale } from './text.ts'

export function formatNumber(value: number, options?: Intl.NumberFormatOptions): string {
  return value.toLocaleString(currentLocale(), options)
}

/** A moment, in the browser's time zone. */
export function formatTime(time: number | string): string {
  return new Date(time).toLocaleString(currentLocale(), { dateStyle: 'medium', timeStyle: 'short' })
}

export function formatBytes(bytes: number): string {
  const units = ['kilobyte', 'megabyte', 'gigabyte']
  const power = Math.min(units.length, Math.max(1, Math.floor(Math.log10(bytes) / 3)))
  return formatNumber(bytes / 1000 ** power, {
    style: 'unit',
    unit: units[power - 1],
    maximumFractionDigits: 1,
    roundingMode: 'ceil',
  })
}
