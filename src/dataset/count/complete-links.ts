import type { Config } from '../config/config.ts';
import { MissingLinkError } from '../corpus/link-columns.ts';

/**
 * Runs a pass that takes projects from a guessed column of links only if every record has such a link. At the first
 * record that has none, the pass starts again without the links. The result's `config` is the one for later passes.
 */
export async function withCompleteLinks<Corpus extends { config: Config }, Result extends { config: Config }>(
  corpus: Corpus,
  hadProjects: boolean,
  pass: (corpus: Corpus) => Promise<Result>,
): Promise<Result> {
  const { config } = corpus;
  if (config.links) return pass(corpus);
  try {
    const result = await pass({ ...corpus, config: { ...config, links: 'required' } });
    return { ...result, config: { ...result.config, links: undefined } };
  } catch (error) {
    if (!(error instanceof MissingLinkError)) throw error;
    // Projects that were credited must not vanish for one blank cell. The record is then reported as having none.
    return pass(hadProjects || config.projects ? corpus : { ...corpus, config: { ...config, links: 'ignored' } });
  }
}
