import { expect, test } from 'vitest'
import { oleFile, paragraph, wordFile } from '../../fixtures/archives.ts'
import { attachmentFolder, emlFile, msgFile, msgProperties } from '../../fixtures/mail.ts'
import { parse, parseText, parseWithWarnings, tablesOf } from '../../fixtures/parse.ts'
import { sample } from '../../fixtures/samples.ts'

const mailers = {
  eml: (files) => emlFile('Order', 'Hello', files),
  msg: (files) => msgFile({ '0037': 'Order', '1000': 'Hello' }, files),
}

test.each(['\r\n', '\n', '\r'])(
  'headers and the body are decoded, with lines that end in %j',
  async (lineEnd) => {
    const mail = [
      'From: =?utf-8?q?Ren=C3=A9?= <rene@shop.example>',
      'To: a@shop.example, b@shop.example',
      'Date: Tue, 5 Mar 2024 23:30:00 -0800',
      'Subject: =?iso-8859-1?b?R3L832U=?=',
      'Content-Type: text/html; charset=iso-8859-1',
      'Content-Transfer-Encoding: quoted-printable',
      '',
      '<p>caf=E9, 10<sup>6</sup>',
    ]
    expect(await parse('a.eml', mail.join(lineEnd))).toEqual([
      {
        text: 'Subject: Grüße\nFrom: René <rene@shop.example>\nTo: a@shop.example, b@shop.example\nDate: Tue, 5 Mar 2024 23:30:00 -0800\n\ncafé, 10⁶',
        metadata: { heading_path: 'Grüße' },
      },
    ])
  },
)

test.each(Object.entries(mailers))(
  'the attachments of a .%s are read, and a bad one costs no other',
  async (extension, mail) => {
    const file = mail({
      'locked.xlsx': oleFile({ EncryptedPackage: 'x' }),
      'run.exe': 'MZ',
      'old.eml': emlFile('Old', 'Earlier', { 'note.docx': wordFile(paragraph('Walnut')) }),
    })
    const { sections, warnings } = await parseWithWarnings(`a.${extension}`, file)
    expect(sections).toMatchObject([
      { text: expect.stringMatching(/Attachments: locked.xlsx, run.exe, old.eml\n\nHello$/) },
      { text: expect.stringContaining('Earlier'), metadata: { attachment: 'old.eml' } },
      { text: 'Walnut', metadata: { attachment: 'old.eml > note.docx' } },
    ])
    expect(warnings).toEqual([
      expect.stringMatching(/"locked.xlsx".*password/),
      expect.stringMatching(/"run.exe".*cannot be read/),
    ])
  },
)

test.each(Object.entries(mailers))(
  'the tables attached to a .%s can be calculated with',
  async (extension, mail) => {
    const tables = await tablesOf(
      `a.${extension}`,
      mail({ 'a.csv': 'item,n\ntea,2', 'b.xls': sample('xls'), 'c.pdf': 'x' }),
    )
    expect(tables.slice(0, 2)).toMatchObject([
      { name: 'a.csv', rows: [['tea', '2']], warnings: [] },
      { name: 'b.xls > Formats' },
    ])
  },
)

test('all attachments share one unpacked limit', async () => {
  const large = wordFile(paragraph('x'.repeat(60_000)))
  const file = emlFile('Two', 'Hello', {
    'a.docx': large,
    'b.eml': emlFile('Inner', 'Hi', { 'c.docx': large }),
  })
  const { sections, warnings } = await parseWithWarnings('a.eml', file, { unpackedBytes: 100_000 })
  expect(sections.map(({ metadata }) => metadata.attachment)).toEqual([
    undefined,
    'a.docx',
    'b.eml',
  ])
  expect(warnings).toEqual([expect.stringMatching(/"b.eml".*"c.docx".*unpacks to over/)])
})

test('mail within mail is followed only so far', async () => {
  let file = emlFile('Core', 'Core')
  for (let depth = 0; depth < 12; depth += 1)
    file = emlFile(`Level ${depth}`, 'See', { 'in.eml': file })
  const { sections, warnings } = await parseWithWarnings('a.eml', file)
  expect(sections).toHaveLength(9)
  expect(warnings).toEqual([expect.stringContaining('more than 8 messages')])
})

test('an encrypted message is refused', async () => {
  const mail =
    'Subject: x\r\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\r\n\r\nAAAA'
  await expect(parse('a.eml', mail)).rejects.toMatchObject({ code: 'password-protected' })
})

test('an Outlook message gives its people, and a message inside it', async () => {
  const file = msgFile(
    { '0C1A': 'Ann', '0C1F': '/O=SHOP/CN=ANN', '5D01': 'ann@shop.example', '1000': 'Hi' },
    {},
    {
      ...msgProperties(
        { '3001': 'Bo', '3003': 'bo@shop.example' },
        '__recip_version1.0_#00000000/',
      ),
      ...msgProperties({ '3001': 'Earlier' }, attachmentFolder(0)),
      ...msgProperties({ '1000': 'Inner' }, `${attachmentFolder(0)}__substg1.0_3701000D/`),
    },
  )
  expect(await parse('a.msg', file)).toMatchObject([
    { text: 'From: Ann <ann@shop.example>\nTo: Bo <bo@shop.example>\nAttachments: Earlier\n\nHi' },
    { text: 'Inner', metadata: { attachment: 'Earlier' } },
  ])
})

test("Outlook's packed RTF is unpacked, and the HTML in it is read as HTML", async () => {
  // The example in the format's specification.
  const packed =
    '2d0000002b0000004c5a4675f1c5c7a703000a007263706731323542320af32068656c090020627705b06c647d0a800fa0'
  expect(await parseText('a.msg', msgFile({ '1009': Buffer.from(packed, 'hex') }))).toBe(
    'hello world',
  )

  const rtf = String.raw`{\rtf1\fromhtml1{\*\htmltag <p>}10{\*\htmltag <sup>}\htmlrtf{\super\htmlrtf0 6\htmlrtf x}\htmlrtf0{\*\htmltag </sup>}}`
  expect(await parseText('a.msg', msgFile({ '1009': Buffer.from(`00000000MELA0000${rtf}`) }))).toBe(
    '10⁶',
  )
})
