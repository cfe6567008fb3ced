import { execaSync } from 'execa';

/** Hooks and killed runs need the real command, built from today's source. */
export default function bundle() {
  execaSync('tsx', ['scripts/bundle-if-stale.ts'], { preferLocal: true });
}
