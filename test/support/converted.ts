import { Readable } from 'node:stream';
import { parseLine } from '../../src/dataset/corpus/json/json.ts';
import { splitLines } from '../../src/dataset/corpus/lines.ts';
import { eachPiece, readStored } from '../../src/dataset/corpus/open.ts';
import { NotConvertible, positionIn } from '../../src/dataset/count/scanner/block.ts';
import { readAsLines } from '../../src/dataset/count/scanner/read-lines.ts';
import { DatasheetError } from '../../src/dataset/text/failure.ts';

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
