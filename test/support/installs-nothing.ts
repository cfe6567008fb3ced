import { devNull } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** Variables under which the only package index is a folder that has nothing, and no Python can be downloaded. */
export function installsNothing(home = process.env.TEST_HOME) {
  const index = pathToFileURL(join(home, 'empty-index')).href;
  return {
    UV_DEFAULT_INDEX: index,
    UV_NO_CONFIG: '1',
    UV_PYTHON_DOWNLOADS: 'never',
    PIP_INDEX_URL: index,
    PIP_CONFIG_FILE: devNull,
    npm_config_registry: index,
    MAMBA_OFFLINE: 'true',
  };
}
