import type { TaskReply } from '../run/cluster.ts';
import type { MiningTask } from './mine-projects.ts';
import { type MiningEvent, stepKey } from './outcome.ts';
import type { Project } from './project-list.ts';

/**
 * Returns a function that yields some projects' events as one machine would, from the replies of a cluster that was
 * given every project. An executor mines its project whole, so a reply is kept until all its events have been read.
 */
export function clusterEvents(
  replies: AsyncIterator<[MiningTask, TaskReply<MiningEvent[]>]>,
  onNotices: (project: Project, notices: string[]) => void,
): (tasks: MiningTask[]) => AsyncIterable<MiningEvent> {
  const received = new Map<string, TaskReply<MiningEvent[]>>();
  return async function* (tasks) {
    for (const { project, done } of tasks) {
      while (!received.has(project.name)) {
        const [task, reply] = (await replies.next()).value;
        received.set(task.project.name, reply);
      }
      const reply = received.get(project.name) as TaskReply<MiningEvent[]>;
      if ('failure' in reply) {
        yield { project, opened: { status: 'failed', reason: reply.failure } };
        continue;
      }
      const isDone = new Set(done);
      for (const event of reply.result) {
        if ('opened' in event || !isDone.has(stepKey(event))) yield event;
        // Whether the project is held out is known once its first event has been taken.
        if ('opened' in event) onNotices(project, reply.notices);
      }
      // Under a limit, the reader may have fetched events that it then had no room for.
      if (!done) received.delete(project.name);
    }
  };
}
