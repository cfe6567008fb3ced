import { execaSync } from 'execa';

/** Builds dist/ if it is stale. Tests of git hooks and of killed runs need the real command. */
export default function bundle() {
  execaSync('tsx', ['scripts/bundle-if-stale.ts'], { preferLocal: true });
}
