/** PostgreSQL refuses NUL in text. JSON columns need no such care, as JSON escapes it. */
export function storable(text: string): string {
  return text.replaceAll('\0', '').toWellFormed()
}

/** Case is folded here, because SQLite would fold only ASCII. */
export function searchable(text: string): string {
  return storable(text).normalize('NFKC').toLowerCase()
}
