/** A bare URL ends at punctuation outside ASCII, but for what titles of articles hold. */
export const bareUrl = /(?:https?:\/\/|\bwww\.)(?:[^\s<[\\|`\p{P}]|(?![[\\])[!-/:-@\]_{}・·–’])+/u

// Chinese, Japanese and Korean put no space between a URL and what follows. Paths hold these scripts
// too, as in /wiki/LG전자, so a path ends only before a particle: a word ending that no name has.
const host = /^(?:https?:\/\/)?[\w.-]+\.[a-z]{2,}(?::\d+)?(?=[\u3040-\u9fff\uac00-\ud7af])/i
const particle =
  '[를을는에]|(?:에서|으로|부터|까지)[는도의]?|에[는도]|입니다|이에요|예요|이[고며나]'
/** After a slash, one of these may be a whole name. */
const particleOrName = '[은이가의와과로도만나]|이다|로[는도]'
const beforeParticle = new RegExp(
  `(?<=[!-~])(?:を|(?:${particle}|(?<![/_=-])(?:${particleOrName}))[.,!?:;)*_~]*$)`,
)

/** The address at the start of what `bareUrl` has found. */
export function addressIn(found: string): string {
  return host.exec(found)?.[0] ?? found.slice(0, beforeParticle.exec(found)?.index)
}
