import { stemmer as arabic } from '@orama/stemmers/arabic'
import { stemmer as armenian } from '@orama/stemmers/armenian'
import { stemmer as danish } from '@orama/stemmers/danish'
import { stemmer as dutch } from '@orama/stemmers/dutch'
import { stemmer as english } from '@orama/stemmers/english'
import { stemmer as finnish } from '@orama/stemmers/finnish'
import { stemmer as french } from '@orama/stemmers/french'
import { stemmer as german } from '@orama/stemmers/german'
import { stemmer as greek } from '@orama/stemmers/greek'
import { stemmer as hungarian } from '@orama/stemmers/hungarian'
import { stemmer as hindi } from '@orama/stemmers/indian'
import { stemmer as indonesian } from '@orama/stemmers/indonesian'
import { stemmer as italian } from '@orama/stemmers/italian'
import { stemmer as lithuanian } from '@orama/stemmers/lithuanian'
import { stemmer as nepali } from '@orama/stemmers/nepali'
import { stemmer as norwegian } from '@orama/stemmers/norwegian'
import { stemmer as portuguese } from '@orama/stemmers/portuguese'
import { stemmer as romanian } from '@orama/stemmers/romanian'
import { stemmer as russian } from '@orama/stemmers/russian'
import { stemmer as serbian } from '@orama/stemmers/serbian'
import { stemmer as spanish } from '@orama/stemmers/spanish'
import { stemmer as swedish } from '@orama/stemmers/swedish'
import { stemmer as tamil } from '@orama/stemmers/tamil'
import { stemmer as turkish } from '@orama/stemmers/turkish'
import { stopwords as arabicWords } from '@orama/stopwords/arabic'
import { stopwords as armenianWords } from '@orama/stopwords/armenian'
import { stopwords as bulgarianWords } from '@orama/stopwords/bulgarian'
import { stopwords as danishWords } from '@orama/stopwords/danish'
import { stopwords as dutchWords } from '@orama/stopwords/dutch'
import { stopwords as englishWords } from '@orama/stopwords/english'
import { stopwords as finnishWords } from '@orama/stopwords/finnish'
import { stopwords as frenchWords } from '@orama/stopwords/french'
import { stopwords as germanWords } from '@orama/stopwords/german'
import { stopwords as greekWords } from '@orama/stopwords/greek'
import { stopwords as hungarianWords } from '@orama/stopwords/hungarian'
import { stopwords as hindiWords } from '@orama/stopwords/indian'
import { stopwords as indonesianWords } from '@orama/stopwords/indonesian'
import { stopwords as italianWords } from '@orama/stopwords/italian'
import { stopwords as lithuanianWords } from '@orama/stopwords/lithuanian'
import { stopwords as nepaliWords } from '@orama/stopwords/nepali'
import { stopwords as norwegianWords } from '@orama/stopwords/norwegian'
import { stopwords as portugueseWords } from '@orama/stopwords/portuguese'
import { stopwords as romanianWords } from '@orama/stopwords/romanian'
import { stopwords as russianWords } from '@orama/stopwords/russian'
import { stopwords as serbianWords } from '@orama/stopwords/serbian'
import { stopwords as spanishWords } from '@orama/stopwords/spanish'
import { stopwords as swedishWords } from '@orama/stopwords/swedish'
import { stopwords as tamilWords } from '@orama/stopwords/tamil'
import { stopwords as turkishWords } from '@orama/stopwords/turkish'
import { stopwords as ukrainianWords } from '@orama/stopwords/ukrainian'
import { bulgarian, czech, polish, ukrainian } from './light-stemmers.ts'

export interface LanguageData {
  /** Part of every stored stem, so it must never change. */
  name: string
  stem(word: string): string
  stopWords: readonly string[]
  /** Letters that few other languages of its script use. */
  letters?: RegExp
  /** It writes compound nouns as one word. */
  joinsNouns?: boolean
  /** Most of its words differ from several others only by their accents. */
  isTonal?: boolean
}

// Only stemmers that Snowball generated, and Porter's for English, are taken from the package. Its
// hand-written Bulgarian one throws, and its Ukrainian one carries state from word to word.

const polishWords =
  'aby ale czy dla jak jako jest już która które który lub na nie od oraz po przez się są tak tego tym że'
const czechWords =
  'aby ale bude byl byla jak jako je jsou která které který na nebo od po pro při se tak také ve ze že'
const vietnameseWords =
  'ai bao bị các cái cho có của cũng đã đâu để điều đó được gì khi là một nào này nhiêu như những ' +
  'ở sao sẽ tại thì trong từ và vào về với'

/** The stemmer knows the article, but not the "and" that is often joined before it. */
const arabicAfterAnd = (word: string): string => arabic(word.replace(/^و(?=[بك]?ال..|لل..)/, ''))

/** The first language of a script is assumed where a text gives no sign of another. */
export const languagesByScript: Record<string, LanguageData[]> = {
  Latin: [
    { name: 'english', stem: english, stopWords: englishWords },
    { name: 'spanish', stem: spanish, stopWords: spanishWords, letters: /[ñ]/ },
    { name: 'german', stem: german, stopWords: germanWords, letters: /[äöüß]/, joinsNouns: true },
    { name: 'french', stem: french, stopWords: frenchWords, letters: /[èêçœ]/ },
    { name: 'portuguese', stem: portuguese, stopWords: portugueseWords, letters: /[ãõ]/ },
    { name: 'italian', stem: italian, stopWords: italianWords, letters: /[ìòù]/ },
    { name: 'dutch', stem: dutch, stopWords: dutchWords, joinsNouns: true },
    { name: 'swedish', stem: swedish, stopWords: swedishWords, letters: /[åäö]/, joinsNouns: true },
    { name: 'danish', stem: danish, stopWords: danishWords, letters: /[æøå]/, joinsNouns: true },
    {
      name: 'norwegian',
      stem: norwegian,
      stopWords: norwegianWords,
      letters: /[æøå]/,
      joinsNouns: true,
    },
    { name: 'finnish', stem: finnish, stopWords: finnishWords, letters: /[äö]/, joinsNouns: true },
    { name: 'turkish', stem: turkish, stopWords: turkishWords, letters: /[ğış]/ },
    { name: 'romanian', stem: romanian, stopWords: romanianWords, letters: /[ășț]/ },
    {
      name: 'hungarian',
      stem: hungarian,
      stopWords: hungarianWords,
      letters: /[őű]/,
      joinsNouns: true,
    },
    { name: 'indonesian', stem: indonesian, stopWords: indonesianWords },
    { name: 'lithuanian', stem: lithuanian, stopWords: lithuanianWords, letters: /[ėųįūąęčšž]/ },
    { name: 'polish', stem: polish, stopWords: polishWords.split(' '), letters: /[ąćęłńśźż]/ },
    { name: 'czech', stem: czech, stopWords: czechWords.split(' '), letters: /[ěřůčšžý]/ },
    {
      name: 'vietnamese',
      stem: (word) => word,
      stopWords: vietnameseWords.split(' '),
      letters: /[ơưđ\u1ea0-\u1ef9]/,
      isTonal: true,
    },
  ],
  Cyrillic: [
    { name: 'russian', stem: russian, stopWords: russianWords, letters: /[ыэё]/ },
    { name: 'ukrainian', stem: ukrainian, stopWords: ukrainianWords, letters: /[іїєґ]/ },
    { name: 'bulgarian', stem: bulgarian, stopWords: bulgarianWords },
    { name: 'serbian', stem: serbian, stopWords: serbianWords, letters: /[јљњћђ]/ },
  ],
  Arabic: [{ name: 'arabic', stem: arabicAfterAnd, stopWords: arabicWords }],
  Devanagari: [
    { name: 'hindi', stem: hindi, stopWords: hindiWords },
    { name: 'nepali', stem: nepali, stopWords: nepaliWords },
  ],
  Armenian: [{ name: 'armenian', stem: armenian, stopWords: armenianWords }],
  Greek: [{ name: 'greek', stem: greek, stopWords: greekWords }],
  Tamil: [{ name: 'tamil', stem: tamil, stopWords: tamilWords }],
}
