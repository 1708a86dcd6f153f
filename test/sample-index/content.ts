import { readFileSync } from 'node:fs'

export const sampleFiles = {
  'data/parts.txt': 'The pump takes the filter KX-4471-B.',
  'data/hr/reisen.txt': 'Die Reisekostenabrechnung ist bis Freitag einzureichen.',
  'data/ticket.log': 'The printer jams.',
  'upload.txt': 'My order is TR9920.',
}

export const ticketReader = (path: string) => ({
  text: readFileSync(path, 'utf8'),
  metadata: { team: 'it' },
})

/** More than one batch of an upgrade. */
export const inserted = Array.from({ length: 140 }, (_, number) => ({
  id_: `note${number}`,
  text: `Valve ZQ-${1000 + number}-X`,
  metadata: { file_path: `data/${number % 2 ? 'hr' : 'open'}/note${number}.md` },
}))
