// Development tools that tests do not import, and pytest plugins that only lint, shuffle or decorate a run.
// They are slow to install and their pins cause conflicts. Each entry is a pattern for a whole normalised name.
const tools = {
  linters:
    'flake8.* pep8.* pycodestyle pydocstyle pyflakes pylint ruff black isort yapf autopep8 bandit codespell doc8',
  typing: 'mypy pyright basedpyright pytype pyre-check pyrefly ty types-.+ .+-stubs',
  docs: 'sphinx sphinx-.+ sphinxcontrib-.+ sphinxext-.+ .+-sphinx-themes? furo nbsphinx numpydoc myst-.+ mkdocs.*',
  release:
    'twine bump2?version bump-my-version towncrier check-manifest zest-releaser cibuildwheel pip-tools pip-compile-multi',
  runners: 'tox tox-.+ detox nox pre-commit pre-commit-uv asv',
  uploaders: 'codecov coveralls python-coveralls codacy-coverage',
  notebooks: 'jupyter jupyterlab notebook nbval',
  plugins:
    'pytest-(flake8|flakes|pep8|pycodestyle|pydocstyle|pylint|black|isort|ruff|mypy|checkdocs|enabler|randomly|random-order|sugar)',
};
const pattern = new RegExp(`^(${Object.values(tools).join(' ').replaceAll(' ', '|')})$`);

/** Tells whether a package, by its normalised name, is a tool that running tests does not need. */
export function isUnneededTool(name: string): boolean {
  return pattern.test(name);
}
