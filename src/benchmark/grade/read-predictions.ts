import { openGivenFile, type Row } from '../../dataset/corpus/given-file.ts';
import { tidied } from '../../dataset/corpus/roles.ts';
import type { Source } from '../../dataset/git/source.ts';
import { isFields, KEY_FIELD, type Value } from '../../dataset/records/record.ts';
import { parseStored } from '../../dataset/storage/formats/json.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';

/** A system's answer to one record. */
export interface Prediction {
  id: string;
  /** The patch as it was given, or '' if the system gave none. */
  patch: string;
  model?: string;
  /** What the system reports that it spent, in a form of its own. */
  usage?: Value;
  position: Position;
}

const EXAMPLE = '`{ "instance_id": "fix-1", "model_patch": "diff --git …" }`';

/**
 * Reads predictions in SWE-bench's forms: JSON Lines, a JSON array, or an object by id. They are returned in the
 * file's order, with any repeats.
 */
export async function readPredictions(source: Source, file: string): Promise<Prediction[]> {
  const { bytes, readRows } = await openGivenFile(source, file, 'the predictions');
  const json = parseStored(bytes);
  const isKeyed = isFields(json) && !('instance_id' in json || 'model_patch' in json);
  const rows = await readRows('json', { jsonRecords: isKeyed ? 'byId' : 'one' });
  if (rows.length > 0) return rows.map(predictionOf);
  const message = `This file has no prediction. Check that the run finished. A prediction looks like ${EXAMPLE}.`;
  throw new DatasheetError('bad-input', message, { file, line: 1 });
}

function predictionOf({ fields, position }: Row): Prediction {
  const badInput = (message: string): DatasheetError => new DatasheetError('bad-input', message, position);
  const { model_patch: patch, model_name_or_path: model, usage } = fields;
  const [key, ownId] = [idText(fields[KEY_FIELD]), idText(fields.instance_id)];
  const id = ownId || key;
  if (!id) throw badInput(`This prediction has no id. Put its record's id in \`instance_id\`, as in ${EXAMPLE}.`);
  if (key && key !== id)
    throw badInput(`The prediction under the key ${quoted(key)} is for ${quoted(id)}. Correct the key or the id.`);
  if (patch !== null && typeof patch !== 'string') {
    const fault = patch === undefined ? 'has no `model_patch`' : 'has a `model_patch` that is not text';
    throw badInput(`The prediction for ${quoted(id)} ${fault}. Put the diff there as one string, or null for none.`);
  }
  return {
    id,
    patch: patch?.trim() ? patch : '',
    model: typeof model === 'string' && model !== '' ? model : undefined,
    usage: usage ?? undefined,
    position,
  };
}

/** Spells an id as the corpus reader does. Returns '' for a value that cannot be one. */
function idText(value: Value | undefined): string {
  return ['string', 'number', 'bigint'].includes(typeof value) ? tidied(String(value)) : '';
}
