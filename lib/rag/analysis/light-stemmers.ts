// Snowball has no algorithm for these languages in the package that we use. Taking off the longest
// inflectional ending joins most forms of a noun or an adjective, and cannot fail on any word.

const shortestStem = 3

/** Takes off the longest ending of each list in turn. */
function stripping(...lists: string[]): (word: string) => string {
  const patterns = lists.map(
    (endings) => new RegExp(`(?<=.{${shortestStem}})(?:${endings.replaceAll(' ', '|')})$`, 'u'),
  )
  return (word) => patterns.reduce((stem, pattern) => stem.replace(pattern, ''), word)
}

/** The article is joined to the end of a word, after the plural. */
export const bulgarian = stripping('ият ът ят та то те', 'ища ове еве ия ие ии а е и о я й')

export const ukrainian = stripping(
  'ся сь',
  'ами ями ими іми ого ому ові еві єві ією ати яти ити іти ють ать ять ' +
    'ам ям ах ях ів їв ій ий им ім их іх ої ою ею єю ом ем єм ей ія ії ію а е є и і ї й о у ю я ь',
)

export const polish = stripping(
  'owie iami ami ach ego emu ymi imi owi iem ych ich ów om em ej ym im ie ia iu ać ić eć a ą e ę i o u y',
)

export const czech = stripping(
  'ech ích ách ého ému ých ými ími ami emi ovi ové ům em ám ém ým ím ou a á e é ě i í o u ů y ý',
)
