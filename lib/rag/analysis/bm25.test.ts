import { createHash } from 'node:crypto'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { VectorStoreIndex } from '../indexing/index.ts'
import { analysisVersion } from '../indexing/manifest.ts'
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
      1,
      "846ad9a293c2",
    ]
  `)
})
