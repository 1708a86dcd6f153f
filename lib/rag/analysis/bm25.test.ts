import { createHash } from 'node:crypto'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { VectorStoreIndex } from '../indexing/index.ts'
import { analysisVersion } from '../indexing/revisions/manifest.ts'
import { passageVector, queryVector } from './bm25.ts'

const passages = {
  english: 'The engineers were running the tests before they shipped.',
  history: 'The war ended in the spring.',
  helpdesk: 'Ask IT for a laptop with error XJ-4711.',
  rats: 'A rat lives under the car.',
  german: 'Die alten Häuser an der Straße werden im Sommer verkauft.',
  spanish: 'Las canciones de la película fueron escritas por un niño.',
  french: "Les chevaux de l'école sont dans le pré.",
  turkish: 'İstanbul için yeni kitapları ve dergileri aldık.',
  russian: 'Мы купили новые книги для библиотеки.',
  greek: 'Τα δικαιώματα των ανθρώπων.',
  arabic: 'ذَهَبَ الطلاب إلى المَدْرَسَةِ والمكتبة',
  hebrew: 'שָׁלוֹם עולם',
  hindi: 'लड़कियों ने किताबें पढ़ीं और घर गईं',
  thai: 'นักเรียนไปโรงเรียนทุกวันด้วยรถไฟ',
  chinese: '我的猫喜欢在北京大学散步',
  japanese: '東京でＷｉＦｉルーターを借りました',
  korean: '서울에서 도서관을 찾았습니다',
  bulgarian: 'Учениците са в градовете и четат вестници през деня.',
  ukrainian: 'Наші працівники отримали відпустки у вересні.',
  polish: 'Pracownicy złożyli wnioski o urlopy, które są płatne.',
  czech: 'Zaměstnanci mají nárok na příspěvky, které jsou zdaněné.',
  mixed: 'Our motto is "терпение и труд" in every office.',
}

async function search(query: string): Promise<unknown[]> {
  const documents = Object.entries(passages).map(([id_, text]) => ({ id_, text }))
  const index = await VectorStoreIndex.fromDocuments(documents)
  return (await index.asRetriever().retrieve(query)).map(({ node }) => node.sourceId)
}

it.each([
  ['engineer runs', 'english'],
  ['war', 'history'],
  ['what is IT', 'helpdesk'],
  ['xj 4711', 'helpdesk'],
  ['Haus', 'german'],
  ['STRASSE', 'german'],
  ['canción', 'spanish'],
  ['pelicula', 'spanish'],
  ['cheval', 'french'],
  ['ecole', 'french'],
  ['istanbul', 'turkish'],
  ['kitap', 'turkish'],
  ['книгами', 'russian'],
  ['ΆΝΘΡΩΠΟΣ', 'greek'],
  ['مدرسة', 'arabic'],
  ['مكتبة', 'arabic'],
  ['שלום', 'hebrew'],
  ['किताब', 'hindi'],
  ['รถไฟ', 'thai'],
  ['北京的大学', 'chinese'],
  ['猫', 'chinese'],
  ['wifi', 'japanese'],
  ['ﾙｰﾀｰ', 'japanese'],
  ['도서관', 'korean'],
  ['град', 'bulgarian'],
  ['ученици', 'bulgarian'],
  ['відпустка', 'ukrainian'],
  ['urlopu', 'polish'],
  ['zaměstnancům', 'czech'],
  ['трудом', 'mixed'],
  ['offices', 'mixed'],
])('finds "%s" first in the %s passage of a mixed index', async (query, id) => {
  expect((await search(query))[0]).toBe(id)
})

it("does not match one language's stem against another's words", async () => {
  expect(await search('rates care')).toEqual([])
})

it('finds nothing by stop words, unless a query has no others', async () => {
  expect(await search('what is the quokka')).toEqual([])
  expect(await search('before they were')).toContain('english')
})

it('prefers a passage that has the words next to each other', async () => {
  const texts = ['red car, old wine', 'old car, red wine']
  const index = await VectorStoreIndex.fromDocuments(texts.map((text) => ({ text })))
  expect((await index.asRetriever().retrieve('red wine'))[0]?.node.text).toBe(texts[1])
})

async function ranking(texts: string[], query: string): Promise<string[]> {
  const index = await VectorStoreIndex.fromDocuments(texts.map((text) => ({ text })))
  return (await index.asRetriever().retrieve(query)).map(({ node }) => node.text)
}

it.each([
  ['Vietnamese', ['Tôi bán ở chợ', 'Tôi bàn ở chợ', 'Tôi bạn ở chợ', 'Tôi ban ở chợ']],
  ['Spanish', ['el año pasado', 'el ano pasado']],
  ['Polish', ['to łaska jest', 'to laska jest']],
  ['Turkish', ['bu sık bir', 'bu şık bir']],
  ['Russian', ['это войны там', 'это воины там']],
  ['Greek', ['το πότε εδώ', 'το ποτέ εδώ']],
  ['Hindi', ['यह राज़ है', 'यह राज है']],
  ['Arabic', ['هذا عِلْم هنا', 'هذا عَلَم هنا']],
  ['Hebrew', ['זה סֵפֶר כאן', 'זה סַפָּר כאן']],
])('ranks the exact form first in %s, and still finds the others', async (_, texts) => {
  for (const text of texts) {
    for (const form of ['NFC', 'NFD']) {
      const found = await ranking(texts, text.split(' ')[1]!.normalize(form))
      expect(found[0]).toBe(text)
      expect(found).toHaveLength(texts.length)
    }
  }
})

it.each([
  [['KX-4471-B', 'KX4471B', 'kx 4471 b', 'KX.4471/B', 'KX4471-B', 'KX‑4471‑B'], 'KX-4471-A'],
  [['TR9920', 'TR-9920', 'TR 9920', 'tr_9920'], 'TR-9921'],
  [['555-867-5309', '5558675309', '(555) 867-5309', '555 867 5309'], '555-867-5310'],
  [['DE89 3704 0044 0532 0130 00', 'DE89370400440532013000'], 'DE89 3704 0044 0532 0130 01'],
  [['INV/2024/0042', 'INV 2024 0042', 'INV20240042'], 'INV/2024/0043'],
  [['1,200,000', '1.200.000', '1200000'], '1,300,000'],
  [["O'Brien", 'OBrien'], "O'Neill"],
  [['N.H.S.', 'NHS'], 'N.B.'],
  [['Müller', 'Mueller'], 'Meier'],
  [['ירושלים', 'בירושלים', 'ולירושלים'], 'בחיפה'],
  [['АБ-120', 'АБ120'], 'АБ-121'],
  [['50 mg', '50mg'], '60 mg'],
  [['e-mail', 'email'], 'e-book'],
])('finds each of %j by every other', async (spellings, lookalike) => {
  for (const written of spellings) {
    const texts = [`Order ${lookalike} today.`, `Order ${written} today.`]
    for (const typed of spellings) {
      expect((await ranking(texts, typed))[0], `${typed} for ${written}`).toBe(texts[1])
    }
  }
})

it('takes a Vietnamese tone as the same on either vowel', async () => {
  const texts = ['nước thuy của biển', 'nước thủy của biển']
  expect((await ranking(texts, 'thuỷ'))[0]).toBe(texts[1])
})

it('finds a code by its number, and keeps different numbers apart', async () => {
  const texts = ['Part TR9920', 'It weighs 3.5 or 3-5', 'About 10⁶ cells', 'Add 1¾ cups']
  expect(await ranking(texts, '9920')).toEqual([texts[0]])
  expect(await ranking(texts, '35 106 13')).toEqual([])
})

it.each([
  ['Reisekosten', 'Die Reisekostenabrechnung ist bis Freitag einzureichen.'],
  ['Abrechnung', 'Die Reisekostenabrechnungen sind bis Freitag einzureichen.'],
  ['Abrechnungen', 'Reisekostenabrechnung 2025'],
  ['Reisekosten', 'Send the Reisekostenabrechnung to us by the end of the week.'],
  ['Tür', 'Die Haustür ist immer zu.'],
  ['Reisekostenabrechnung', 'Die Abrechnung der Reisekosten ist fällig.'],
  ['Urlaubsantrag', 'Der Antrag auf Urlaub ist da.'],
  ['verzekering', 'De ziektekostenverzekering is voor iedereen.'],
  ['försäkring', 'Din sjukförsäkring är inte med i det här.'],
  ['sopimus', 'Työsopimus on nyt voimassa ja se on hyvä.'],
])('finds "%s" in a compound or its parts: %s', async (query, text) => {
  expect((await ranking([...Object.values(passages), text], query))[0]).toBe(text)
})

it('ranks a whole word above a part of one, and does not take English words apart', async () => {
  const texts = ['Die Reisekostenabrechnung ist da.', 'Die Abrechnung ist da.']
  expect(await ranking(texts, 'Abrechnung')).toEqual(texts.toReversed())
  expect(await ranking(['This is the report on our membership.'], 'port ship')).toEqual([])
})

it('gives any text distinct terms with positive weights', () => {
  const known = fc.constantFrom(...Object.values(passages).join(''))
  const texts = fc.string({ unit: fc.oneof(known, fc.string({ unit: 'binary', maxLength: 1 })) })
  fc.assert(
    fc.property(texts, (text) => {
      for (const { indices, values } of [passageVector(text), queryVector(text)]) {
        expect(new Set(indices).size).toBe(values.length)
        expect(values.every((value) => value > 0 && value < Infinity)).toBe(true)
      }
    }),
  )
})

it('changes stored terms only together with the analysis version', () => {
  // Thai words come from Node's own dictionary, which differs between releases.
  const { thai, ...stable } = passages
  const hash = createHash('sha256')
  for (const text of Object.values(stable)) hash.update(passageVector(text).indices.join())
  expect([analysisVersion, hash.digest('hex').slice(0, 12)]).toMatchInlineSnapshot(`
    [
      2,
      "54fb1aca5402",
    ]
  `)
})
