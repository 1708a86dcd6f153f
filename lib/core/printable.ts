/** One line that cannot steer a terminal, whatever a file's name or text holds. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\s]+/gu, ' ')
}
