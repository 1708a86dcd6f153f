import { deepEqual, equal, ok } from 'node:assert/strict'
import { randomBytes, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { type IncomingMessage, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { latinText, pdfFile } from '../../lib/documents/fixtures/pdf.ts'
import { sentence } from '../corpus.ts'
import { type Figure, show } from '../figures.ts'
import { startServer } from '../server-process.ts'

const size = 49 * 2 ** 20
const atOnce = 8

interface Sent {
  method?: string
  path: string
  type: string
  body: (string | Buffer)[]
}

type Way = (name: string, file: { bytes: Buffer; base64: Buffer }) => Sent

const ways = {
  'a form': (name, { bytes }) => ({
    path: '/api/files',
    type: 'multipart/form-data; boundary=end-of-part',
    body: [
      `--end-of-part\r\nContent-Disposition: form-data; name="file"; filename="${name}"\r\n\r\n`,
      bytes,
      '\r\n--end-of-part--\r\n',
    ],
  }),
  JSON: (name, { base64 }) => ({
    path: '/api/files',
    type: 'application/json',
    body: [`{"name":"${name}","base64":"`, base64, '"}'],
  }),
  'a message': (name, { base64 }) => ({
    path: '/api/chat',
    type: 'application/json',
    body: [
      `{"id":"${randomUUID()}","messages":[{"id":"1","role":"user","parts":[{"type":"text","text":"Hi"},`,
      `{"type":"file","filename":"${name}","mediaType":"text/plain","url":"data:text/plain;base64,`,
      base64,
      '"}]}]}',
    ],
  }),
  PUT: (name, { bytes }) => ({
    method: 'PUT',
    path: `/api/documents/${name}`,
    type: 'application/octet-stream',
    body: [bytes],
  }),
} satisfies Record<string, Way>

async function send(port: number, { method = 'POST', path, type, body }: Sent): Promise<string> {
  const headers = { 'content-type': type }
  const outgoing = request({ host: '127.0.0.1', port, path, method, headers })
  for (const piece of body) outgoing.write(piece)
  const [response] = (await once(outgoing.end(), 'response')) as [IncomingMessage]
  const answer = await text(response)
  equal(response.statusCode, 200, answer)
  return answer
}

/** Resident memory (RSS) in MB. The pages of Node itself count again in each process. */
interface Memory {
  server: number
  parsers: number
}

const sampleEveryMs = 5

const sum = ({ server, parsers }: Memory): number => server + parsers
const larger = (a: Memory, b: Memory): Memory => (sum(b) > sum(a) ? b : a)

/** What Linux says about a process. Empty once that has ended. */
function about(pid: string, topic: string): string {
  try {
    return readFileSync(`/proc/${pid}/${topic}`, 'utf8')
  } catch {
    return ''
  }
}

function childrenOf(pid: string): string[] {
  return about(pid, `task/${pid}/children`).match(/\d+/g) ?? []
}

function memoryOf(server: string): Memory {
  const rssMb = (pid: string): number =>
    Number(/VmRSS:\s*(\d+)/.exec(about(pid, 'status'))?.[1] ?? 0) / 1024
  // Until a new child has started its own program, it shows the server's pages as its own.
  const parsers = childrenOf(server).filter((pid) => !isServer(pid))
  return { server: rssMb(server), parsers: parsers.reduce((all, pid) => all + rssMb(pid), 0) }
}

function isServer(pid: string): boolean {
  return about(pid, 'cmdline').includes('uploads.js')
}

/** Sends the files to a new server, in each of `chosen` in turn, and waits until all are read. */
async function peakFor(extension: string, bytes: Buffer, chosen: Way[]): Promise<Memory> {
  const file = { bytes, base64: Buffer.from(bytes.toString('base64')) }
  const server = await startServer('uploads')
  const pid = childrenOf(String(process.pid)).find(isServer) ?? ''
  let peak = memoryOf(pid)
  const watch = setInterval(() => (peak = larger(peak, memoryOf(pid))), sampleEveryMs)
  try {
    const sent = Array.from({ length: atOnce }, (_, n) =>
      chosen[n % chosen.length]!(`${n}.${extension}`, file),
    )
    const answers = await Promise.all(sent.map((each) => send(server.port, each)))
    const counts = async (): Promise<{ reading: number; skipped: number }> =>
      JSON.parse(
        await send(server.port, { method: 'GET', path: '/api/documents', type: '', body: [] }),
      ).counts
    while ((await counts()).reading > 0) await setTimeout(250)
    if (extension !== 'docx') {
      deepEqual(
        answers.filter((answer) => answer.includes('"warning"')),
        [],
      )
      ok((await counts()).skipped === 0, 'A document was skipped.')
    }
    ok(peak.parsers > 0, 'No parser process was seen. This measure needs /proc, as on Linux.')
    return peak
  } finally {
    clearInterval(watch)
    await server.stop()
  }
}

/** Its words are long, since finding the keywords in so much prose would take many minutes. */
function longText(): Buffer {
  const lines = Array.from({ length: 5000 }, () => `${sentence(30).replaceAll(' ', '')}\n\n`)
  return Buffer.alloc(size, lines.join(''))
}

function pageOfText(): string[] {
  return Array.from({ length: 50 }, (_, line) => latinText(50, 740 - 14 * line, sentence(12)))
}

/** Pages of text, and then a comment that stands in for what is never needed, such as fonts. */
function largePdf(): Buffer {
  const pdf = pdfFile(Array.from({ length: 20 }, pageOfText))
  const end = pdf.lastIndexOf('startxref')
  const filler = Buffer.alloc(size - pdf.length, `%${'x'.repeat(1022)}\n`)
  return Buffer.concat([pdf.subarray(0, end), filler, Buffer.from('\n'), pdf.subarray(end)])
}

/** Each page also has a picture of its own, which must be loaded and looked at. */
function picturedPdf(): Buffer {
  const [pages, width] = [20, 1600]
  const height = Math.floor((size - 2 ** 18) / pages / width)
  const draw = 'q 200 0 0 200 400 20 cm /Picture Do Q'
  const pdf = pdfFile(Array.from({ length: pages }, () => [...pageOfText(), draw]))
  // An update at the end of the file gives each page its picture.
  const text = pdf.toString('latin1')
  const first = Number(/\/Size (\d+)/.exec(text)?.[1])
  const font = '/Font << /Latin << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>'
  let [file, table] = [`${text}\n`, 'xref\n']
  const add = (number: number, object: string): void => {
    table += `${number} 1\n${String(file.length).padStart(10, '0')} 00000 n \n`
    file += `${number} 0 obj\n${object}\nendobj\n`
  }
  for (let at = 0; at < pages; at++) {
    add(
      3 + at * 2,
      `<< /Type /Page /Parent 2 0 R /Contents ${4 + at * 2} 0 R
        /Resources << ${font} /XObject << /Picture ${first + at} 0 R >> >> >>`,
    )
    add(
      first + at,
      `<< /Subtype /Image /Width ${width} /Height ${height} /BitsPerComponent 8 /ColorSpace /DeviceGray
        /Length ${width * height} >>\nstream\n${String.fromCharCode(100 + at).repeat(width * height)}\nendstream`,
    )
  }
  const previous = /startxref\n(\d+)/.exec(text)?.[1]
  const trailer = `trailer << /Size ${first + pages} /Root 1 0 R /Prev ${previous} >>`
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF`, 'latin1')
}

export async function* uploads(): AsyncGenerator<Figure> {
  const figure = (what: string, peak: Memory): Figure => ({
    measure: `Eight uploads of 49 MB at once: ${what}`,
    result: `${show(sum(peak))} MB of RSS at peak (server: ${show(peak.server)}; parsers: ${show(peak.parsers)})`,
    target: 'under 400 MB together',
    met: sum(peak) < 400,
  })
  const unreadable = randomBytes(size)
  const peaks = []
  for (const way of Object.values(ways)) peaks.push(await peakFor('docx', unreadable, [way]))
  yield figure('unreadable files', peaks.reduce(larger))
  yield figure('PDFs', await peakFor('pdf', largePdf(), Object.values(ways)))
  yield figure('PDFs with pictures', await peakFor('pdf', picturedPdf(), Object.values(ways)))
  yield figure('text', await peakFor('txt', longText(), Object.values(ways)))
}
