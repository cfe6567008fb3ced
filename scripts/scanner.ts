import { execa } from 'execa';
import { MEMORY_BYTES as CONVERTER_BYTES } from '../src/dataset/count/scanner/convert/protocol.ts';
import { MEMORY_BYTES as SCANNER_BYTES } from '../src/dataset/count/scanner/protocol.ts';

const PAGE_BYTES = 1 << 16;

/** Compiles the scanner and the converter into `folder`. */
export async function compileWasm(folder: string): Promise<void> {
  await Promise.all([
    compile('src/dataset/count/scanner/wasm/scanner.ts', `${folder}/scanner.wasm`, SCANNER_BYTES),
    compile('src/dataset/count/scanner/wasm/convert/converter.ts', `${folder}/converter.wasm`, CONVERTER_BYTES),
  ]);
}

/** Neither module allocates, so it needs no runtime, and its memory never grows. */
async function compile(entry: string, outFile: string, memoryBytes: number): Promise<void> {
  const pages = String(Math.ceil(memoryBytes / PAGE_BYTES));
  const options = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--use', 'abort=', '--initialMemory', pages];
  await execa('asc', [entry, '--outFile', outFile, ...options], { preferLocal: true, stdio: 'inherit' });
}
