/** Returns the web page of a commit, given its repository's URL. */
export function commitUrl(repositoryUrl: string, commit: string): string {
  const page = repositoryUrl
    .replace(/^(?:ssh|git):\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?/, 'https://$1')
    .replace(/^git@([^/:]+):\/?/, 'https://$1/')
    .replace(/(\.git)?\/*$/, '');
  const host = /^https?:\/\/([^/:]+)/.exec(page)?.[1]?.toLowerCase() ?? '';
  if (/(^|\.)gitlab\./.test(host)) return `${page}/-/commit/${commit}`;
  if (/(^|\.)bitbucket\.org$/.test(host)) return `${page}/commits/${commit}`;
  if (host.endsWith('.googlesource.com')) return `${page}/+/${commit}`;
  // GitHub, Gitea, Forgejo and SourceHut use this form, and a GitLab under another name redirects it.
  return `${page}/commit/${commit}`;
}
