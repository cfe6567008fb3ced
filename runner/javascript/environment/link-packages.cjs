// Links installed packages into the checkout in the current folder. Its arguments are the folders of the installs.
// Each node_modules is a real folder, so that tools can keep their caches there.
const fs = require('fs');
const path = require('path');

/** Leaves alone a file or folder that the project has committed, and replaces a link of an earlier environment. */
function link(place, target) {
  try {
    fs.symlinkSync(target, place);
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
    if (!fs.lstatSync(place).isSymbolicLink() || fs.readlinkSync(place) === target) return;
    fs.unlinkSync(place);
    fs.symlinkSync(target, place);
  }
}

for (const install of process.argv.slice(2)) {
  const { folder, installedLinks, ownLinks } = JSON.parse(fs.readFileSync(path.join(install, 'contents.json'), 'utf8'));
  const targets = new Map();
  for (const place of installedLinks) targets.set(place, path.join(install, 'tree', place));
  for (const [place, own] of ownLinks) targets.set(place, path.relative(path.dirname(place), own));
  for (const [place, target] of targets) {
    // A workspace that only the fix has must not appear in another tree.
    if (!fs.existsSync(path.join(folder, place.split('node_modules/')[0]))) continue;
    fs.mkdirSync(path.dirname(path.join(folder, place)), { recursive: true });
    link(path.join(folder, place), target);
  }
}
