/**
 * Shares a limit evenly between projects, in rounds. Each round divides what is left among the projects that filled
 * their last share, and the odd ones go to those that have the fewest, in the list's order. `take` mines a project
 * until it has up to `share` more records, and says how many it got and whether the project has any commits left.
 */
export async function shareLimit<Project>(
  projects: Project[],
  limit: number,
  take: (project: Project, share: number) => Promise<{ taken: number; hasEnded: boolean }>,
): Promise<void> {
  const counts = new Map(projects.map((project) => [project, 0]));
  let room = limit;
  while (room > 0 && counts.size > 0) {
    const fewestFirst = [...counts].sort(([, a], [, b]) => a - b).map(([project]) => project);
    const getsOneMore = new Set(fewestFirst.slice(0, room % counts.size));
    const even = Math.floor(room / counts.size);
    for (const [project, count] of [...counts]) {
      const share = even + Number(getsOneMore.has(project));
      if (share === 0) continue;
      const { taken, hasEnded } = await take(project, share);
      room -= taken;
      if (hasEnded || taken < share) counts.delete(project);
      else counts.set(project, count + taken);
    }
  }
}
