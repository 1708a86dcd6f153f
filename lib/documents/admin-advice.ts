// A reader's messages are joined and nested on their way out, so what only an administrator can act
// on is marked within the text.

export function adminAdvice(advice: string): string {
  return `[Administrator: ${advice}]`
}

/** The message for someone who uploads or reads files, and cannot change a setting. */
export function withoutAdminAdvice(message: string): string {
  return message.replace(/ \[Administrator: [^\]]*\]/g, '')
}
