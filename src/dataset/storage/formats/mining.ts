import { PRIVATE_FOLDERS } from '../../config/stored-files.ts';

export const MINING_FOLDER = PRIVATE_FOLDERS.mining;
