/** Makes a name, which may come from a file or a model, one line that is never markup. */
export function literal(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*[\]<>]/g, '\\$&')
}

export function fenced(content: string, language = ''): string {
  const runs = content.match(/`{3,}/g) ?? []
  const fence = '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), 3))
  return `${fence}${language.replace(/[^\w+#-]/g, '')}\n${content.replace(/\n$/, '')}\n${fence}`
}

/** A link that works outside the page, or the label alone if `url` is not one to follow. */
export function link(label: string, url: string, baseUrl: string): string {
  const absolute = /^\/(?!\/)/.test(url) ? baseUrl + url : url
  if (!/^(https?:|data:image\/)/i.test(absolute) || !URL.canParse(absolute)) return literal(label)
  const escape = (character: string): string => `%${character.charCodeAt(0).toString(16)}`
  return `[${literal(label)}](${new URL(absolute).href.replace(/[()<> ]/g, escape)})`
}
