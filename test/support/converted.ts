import { Readable } from 'node:stream';
import { parseLine } from '../../src/corpus/json.ts';
import { splitLines } from '../../src/corpus/lines.ts';
import { eachPiece, readStored } from '../../src/corpus/open.ts';
import { DatasheetError } from '../../src/model/failure.ts';
import { NotConvertible, positionIn } from '../../src/scan/block.ts';
import { readAsLines } from '../../src/scan/read-lines.ts';

const open = (file, chunks) => readStored({}, file, Readable.from(chunks), {});

/** Reads a file's records with its format's plain reader. Gives them, or the error. */
export async function readPlainly(file, chunks) {
  try {
    const records = [];
    for await (const { fields, line, item } of eachPiece(await open(file, chunks)))
      if (fields) records.push({ fields, line, item });
    return { records };
  } catch (error) {
    if (!(error instanceof DatasheetError)) throw error;
    return { error };
  }
}

/** Reads a file's records through its conversion to JSON Lines. Gives undefined if that refuses the file. */
export async function readConverted(file, chunks, recut = (same) => same) {
  try {
    const { unparsed } = await open(file, chunks);
    if (unparsed.chunks) unparsed.chunks = recut(unparsed.chunks);
    const records = [];
    let next = 1;
    for await (const lines of readAsLines(unparsed, () => ({ file, line: next }))) {
      const block = { ...lines, line: next };
      for (const { bytes, line } of splitLines(Buffer.concat(lines.parts), next)) {
        const { file: _, ...place } = positionIn(block, file, line);
        records.push({ fields: parseLine(bytes, { file, line }), ...place });
      }
      next += lines.count;
    }
    return records;
  } catch (error) {
    if (!(error instanceof NotConvertible || error instanceof DatasheetError)) throw error;
    return undefined;
  }
}
