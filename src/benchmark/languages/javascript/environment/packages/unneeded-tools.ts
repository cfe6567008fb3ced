// Development tools that tests seldom load, and that make up most of a project's packages. The first environment leaves
// them out. Each entry is a pattern for a whole name.
const tools = {
  linters:
    'eslint(-.+)? @.+/eslint(-.+)? @eslint.*/.+ (@?typescript-eslint)(/.+)? tslint(-.+)? dtslint tsd xo standard semistandard neostandard jshint jscs prettier(-.+)? @biomejs/.+ oxlint oxfmt dprint stylelint(-.+)? markdownlint(-.+)? eclint cspell knip publint @arethetypeswrong/.+ flow-bin',
  hooks: 'husky lint-staged simple-git-hooks lefthook yorkie @commitlint/.+ commitizen cz-.+',
  release:
    'release-it @release-it/.+ semantic-release @semantic-release/.+ standard-version np bumpp changelogen auto-changelog conventional-changelog(-.+)? @changesets/.+ lerna turbo gh-pages safe-publish-latest npm-check-updates',
  browsers:
    'karma(-.+)? puppeteer(-.+)? playwright(-.+)? @playwright/.+ cypress electron phantomjs(-.+)? @wdio/.+ webdriverio selenium-.+ (chrome|gecko)driver zuul airtap testling',
  bundlers:
    'grunt(-.+)? load-grunt-tasks gulp(-.+)? webpack(-.+)? .+-webpack-plugin browserify @browserify/.+ watchify microbundle unbuild tsup tsdown parcel(-.+)? @swc/cli @microsoft/api-extractor',
  sizes: 'bundlesize bundlewatch size-limit @size-limit/.+',
  docs: 'typedoc(-.+)? jsdoc(-.+)? documentation docsify(-.+)? vitepress vuepress @docusaurus/.+ storybook @storybook/.+ automd evalmd',
  coverage: 'nyc c8 istanbul istanbul-instrumenter-loader coveralls codecov',
};
const pattern = new RegExp(`^(${Object.values(tools).join(' ').replaceAll(' ', '|')})$`);

export function isUnneededTool(name: string): boolean {
  return pattern.test(name);
}
