import { execa } from 'execa';
import { MEMORY_BYTES } from '../src/scan/protocol.ts';

const PAGE_BYTES = 1 << 16;

/** Compiles the scanner. It allocates nothing, so it needs no runtime, and its memory never grows. */
export async function compileScanner(outFile: string): Promise<void> {
  const pages = String(Math.ceil(MEMORY_BYTES / PAGE_BYTES));
  const options = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--use', 'abort=', '--initialMemory', pages];
  await execa('asc', ['src/scan/wasm/scanner.ts', '--outFile', outFile, ...options], {
    preferLocal: true,
    stdio: 'inherit',
  });
}
