/** The folder of the miner's private files, which git ignores. */
export const MINING_FOLDER = '.mining';
