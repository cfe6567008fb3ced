import { codeBlock, type Markup } from '../../render/markdown/slots.ts';
import type { DescribedFile } from '../contents/describe-files.ts';
import { hasRecords } from '../contents/file-formats.ts';
import { hubWarnings } from './warnings.ts';

const HUB_ADDRESS = /^https?:\/\/(?:www\.)?(?:huggingface|hf)\.co\/datasets\/([\w.-]+\/[\w.-]+)\/?$/i;

/**
 * Returns the Python that loads the corpus from the Hub. Returns null unless `url` is the dataset's page there, and
 * nothing is known to stop the loader.
 */
export function loadingSnippet(url: string | null, files: DescribedFile[]): Markup | null {
  const id = HUB_ADDRESS.exec(url ?? '')?.[1];
  const corpus = files.filter((file) => file.set === undefined && hasRecords(file));
  if (id === undefined || corpus.length === 0 || hubWarnings(corpus, corpus[0]).length > 0) return null;
  return codeBlock('python', `from datasets import load_dataset\n\ndataset = load_dataset("${id}", "default")`);
}
